#include "core/base/lists.h"
#include "tests/data/table_texts.h"

using namespace cairn;
using namespace cairn::test;
using namespace std::string_literals;

namespace {

/// The settings under which a file is read for a model that was trained on `table`.
TableOptions after(const Table& table) {
    TableOptions options{.like = table.spelling};
    for (const Column& column : table.columns)
        if (column.kind != ColumnKind::Empty)
            options.kinds[column.name] = column.kind;
    return options;
}

/// 200 rows of three measurements. The first `coded` columns hold `code` in every tenth row.
std::string readings(std::string_view code, int coded) {
    return lines("a,b,c", 200, [&](int row) {
        std::vector cells{concat(10 + row % 23, ".5"), concat(40 + row % 31), concat(row % 17, ".25")};
        std::fill_n(cells.begin(), row % 10 == 3 ? coded : 0, code);
        return joined(cells, ",");
    });
}

std::vector<std::int64_t> missingCounts(const Table& table) {
    return mapped(table.columns, &Column::missing);
}

} // namespace

class TableSpellingTest : public QObject {
    Q_OBJECT
private slots:
    void theTrainingFileSettlesDoubts_data() {
        addColumns({"training", "text", "expected"});
        const std::string german = "rate\tsize\n1,71\t3.771\n";
        const std::string dayFirst = "sold,n\n14/05/2024,1\n";
        addRow("thousands", german, "rate\tsize\n3\t1.200\n", "rate number: 3; size number: 1200");
        addRow("quoted commas", german, "rate,size\n\"2,500\",1200\n", "rate number: 2.5; size number: 1200");
        addRow("its own mark", german, "rate,size\n2.5,1.200\n", "rate number: 2.5; size number: 1.2");
        addRow("one column", german, "rate\n2,5\n3,5\n", "rate number: 2.5|3.5");
        addRow("points", "a,b\n0.5,1\n", "a;b\n1.200;1\n", "a number: 1.2; b number: 1");
        addRow("mixed marks", "a;b\n0,5;0.5\n", "a;b\n1,200;1,200\n", "a number: 1.2; b number: 1200");
        addRow("day first", dayFirst, "Sold,n\n03/04/2024,1\n", "Sold date: 2024-04-03; n number: 1");
        addRow("its own order", dayFirst, "sold\n03/04/2024\n03/14/2024\n", "sold date: 2024-03-04|2024-03-14");
        addRow("times", "t,n\n18.00.00,1\n", "t,n\n10.10.10,1\n", "t date: 10:10:10; n number: 1");
        addRow("a kept label", "region,n\nEU,1\nNA,2\n", "Region,n\nNA,NA\n", "Region category: NA; n number: _");
        addRow("no new label", "region,n\nEU,1\n", "region,n\nEU,1\nNA,2\n", "region category: EU|_; n number: 1|2");
        addRow("a code", readings("-200", 3), "a,b\n-200,-200.0\n", "a number: _; b number: _");
        addRow("no new code", readings("", 0), "a\n1\n2\n-999\n", "a number: 1|2|-999");
    }
    void theTrainingFileSettlesDoubts() {
        QFETCH(QByteArray, training);
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, expected);
        const Table trained = readText(training.toStdString());
        QCOMPARE(shown(readText(text.toStdString(), after(trained))), QString::fromUtf8(expected));
        const Table again = readText(training.toStdString(), after(trained));
        QCOMPARE(shown(again), shown(trained));
        QVERIFY(again.spelling == trained.spelling);
    }

    void whatTrainingLeftOpenStaysOpen() {
        const Table trained = readText("size,sold,first\n1200,2024-01-31,01/01/2024\n");
        QVERIFY(trained.spelling == Spelling());
        VERIFY_FAILS_WITH(readText("size;n\n1.200;1\n", after(trained)), "Set data.decimal");
        VERIFY_FAILS_WITH(readText("sold\n03/04/2024\n", after(trained)), "Set data.date_order");
    }

    void format1IgnoresTheTrainingFile() {
        const TableOptions options{.format1 = true, .like = Spelling{.decimal = ","}};
        QCOMPARE(shown(readText("a\tb\n1\t1.200\n", options)), "a number: 1; b number: 1.2");
    }

    void findsMissingCodes_data() {
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<int>("columns");
        QTest::addColumn<bool>("isMissing");
        const auto add = [](const char* code, int columns, bool isMissing) {
            QTest::addRow("%s in %d", code, columns) << QByteArray(code) << columns << isMissing;
        };
        for (const char* const code : {"-200", "-999", "9999", "-99.9", "32767", "1e20"})
            add(code, 3, true);
        for (const char* const code : {"-999", "9999", "-99.9"})
            add(code, 1, true);
        for (const char* const code : {"0", "-1", "100"})
            add(code, 3, false);
        for (const char* const code : {"-200", "500001", "-1"})
            add(code, 1, false);
    }
    void findsMissingCodes() {
        QFETCH(QByteArray, code);
        QFETCH(int, columns);
        QFETCH(bool, isMissing);
        const std::string text = readings(code.toStdString(), columns);
        const Table table = readText(text);
        std::vector<std::int64_t> expected(3);
        std::fill_n(expected.begin(), columns, isMissing ? 20 : 0);
        QCOMPARE(missingCounts(table), expected);
        QCOMPARE(table.spelling.missingCodes, std::vector(isMissing ? 1 : 0, code.toDouble()));
        QCOMPARE(mentions(joined(table.notes), {"data.find_missing_codes"}), isMissing);
        QCOMPARE(readText(text, {.findMissingCodes = false}).columns[0].missing, 0);
        QCOMPARE(readText(text, {.notMissing = {code.toStdString()}}).columns[0].missing, 0);
    }

    void ninesAreACodeIfApartInManyColumns() {
        const auto upTo = [](int most) {
            return readText(lines("a,b,c", 200, [&](int row) {
                const int value = row % 10 == 0 ? 999 : row * most / 200;
                return concat(value, ',', value, ',', value);
            }));
        };
        QCOMPARE(upTo(300).columns[0].missing, 20);
        // A cap, which the other values come close to.
        QCOMPARE(upTo(900).columns[0].missing, 0);
    }

    void aCodeIsAValueWhereItIsNotFarOff() {
        const Table table = readText(lines("depth,balance", 100, [](int row) {
            const char* const code = row % 10 == 0 ? "-999" : "-9999";
            return concat(row % 5 == 0 ? code : concat(row), ',', -999 + 500 * (row - 30));
        }));
        QCOMPARE(missingCounts(table), (std::vector<std::int64_t>{20, 0}));
        QCOMPARE(shown(readText("depth,balance\n-999,-999\n", after(table))), "depth number: _; balance number: -999");
    }

    void tellsWhatNaMeans_data() {
        addColumns({"text", "expected", "note"});
        addRow("regions", "r\nNA\nEU\nAPAC\n", "r category: NA|EU|APAC", "kept as a label");
        addRow("continents", "c\nAF\nNA\nSA\nOC\n", "c category: AF|NA|SA|OC", "kept as a label");
        addRow("countries", "c\nDE\nZA\nNA\nUS\nn/a\n", "c category: DE|ZA|NA|US|_", "kept as a label");
        addRow("beside empty cells", "g,n\nHA,1\nNA,1\nNP,1\nMP,1\n,1\n",
               "g category: HA|NA|NP|MP|_; n number: 1|1|1|1|1", "kept as a label");
        addRow("states", "state\nCA\nNY\nNA\nTX\n", "state category: CA|NY|_|TX", "data.not_missing");
        addRow("words", "sex\nmale\nNA\nfemale\n", "sex category: male|_|female", "'NA' as missing");
        addRow("capitals", "sex\nMALE\nNA\nFEMALE\n", "sex category: MALE|_|FEMALE", "'NA' as missing");
        addRow("answers", "ok\nYES\nNA\nNO\n", "ok category: YES|_|NO", "'NA' as missing");
    }
    void tellsWhatNaMeans() {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, expected);
        QFETCH(QByteArray, note);
        const Table table = readText(text.toStdString(), {.header = true});
        QCOMPARE(shown(table), QString::fromUtf8(expected));
        VERIFY_CONTAINS(joined(table.notes), note.toStdString());
    }

    void settingsDecideWhatNaMeans() {
        const Table kept = readText("a,n\nnull,1\nx,null\nNA,2\n", {.notMissing = {"null"}});
        QCOMPARE(shown(kept), "a category: null|x|_; n number: 1|_|2");
        QCOMPARE(kept.columns[0].labels, (std::vector{"null"s, "x"s}));
        QCOMPARE(shown(readText("r\nEU\nNA\n", {.missing = {"NA"}})), "r category: EU|_");
    }

    void matchesNamesLoosely() {
        const Table table = readText("Sale Price,age,Age,a_b,A B\n1,2,3,4,5\n");
        QCOMPARE(findColumnLoosely(table, " sale_price"), table.columns.data());
        QCOMPARE(findColumnLoosely(table, "Age"), &table.columns[2]);
        for (const char* const name : {"AGE", "ab", "price"})
            QVERIFY(!findColumnLoosely(table, name));

        using enum ColumnKind;
        TableOptions options{.kinds = {{"zip_code", Category}, {"n", Number}, {"N", Category}}};
        QCOMPARE(shown(readText("Zip Code,n\n1,2\n", options)), "Zip Code category: 1; n number: 2");
        options.format1 = true;
        QCOMPARE(shown(readText("Zip Code,n\n1,2\n", options)), "Zip Code number: 1; n number: 2");
    }

    void realTablesReadTheSameAgain() {
        SKIP_WITHOUT_SAMPLES();
        for (const Path& path : std::filesystem::directory_iterator(sample("tables"))) {
            if (path.extension() == ".json")
                continue;
            const Table table = readTable(path);
            const bool hasCode = path.filename() == "AirQualityUCI.csv";
            QCOMPARE(table.spelling.missingCodes, std::vector(hasCode ? 1 : 0, -200.0));
            QVERIFY2(table.spelling.keptLabels.empty(), path.c_str());
            QVERIFY2(shown(readTable(path, after(table))) == shown(table), path.c_str());
        }
        QCOMPARE(findColumn(readTable(sample("tables/AirQualityUCI.csv")), "AH")->missing, 366);
    }
};

CAIRN_TEST_SUITE(data_table_spelling_test, TableSpellingTest, QCoreApplication)
#include "table_spelling_test.moc"
