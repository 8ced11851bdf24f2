#include "tests/data/table_texts.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

using namespace cairn;
using namespace cairn::test;
using namespace std::string_literals;

namespace {

constexpr const char* clean = "city category: Köln|Rome|Köln; price number: 1200.5|30|4.25; rooms number: 2|_|7";

} // namespace

class TableReadingTest : public QObject {
    Q_OBJECT
private slots:
    void untidyFilesEqualTheCleanOne_data() {
        addColumns({"text", "note"});
        const std::string header = "city,price,rooms\n";
        const std::string body = "Köln,1200.5,2\nRome,30,\nKöln,4.25,7\n";
        const std::u16string wide = u"\uFEFFcity\tprice\trooms\r\nKöln\t1200.5\t2\r\nRome\t30\t\r\nKöln\t4.25\t7";
        addRow("clean", header + body, "");
        addRow("byte-order mark", "\uFEFF" + header + body, "");
        addRow("UTF-16", std::string(reinterpret_cast<const char*>(wide.data()), wide.size() * 2), "tabs");
        addRow("line ends", "city,price,rooms\rKöln,1200.5,2\r\nRome,30,\nKöln,4.25,7", "");
        addRow("decimal commas", "city;price;rooms\nKöln;1.200,5;2\nRome;30;\nKöln;4,25;7\n", "decimal commas");
        addRow("narrow spaces", "city;price;rooms\nKöln;1\u202F200,5 €;2\nRome;30 €;\nKöln;4,25 €;7\n", "in €");
        addRow("dollars", header + "Köln,\"$1,200.50\",2\nRome,$30,\nKöln,$4.25,7\n", "amounts in $");
        addRow("padding", "city , price,rooms\n Köln, 1200.5,2\u00A0\n\"Rome \",30, \nKo\u0308ln,4.25,７\n", "");
        addRow("Excel's hint", "sep=|\ncity|price|rooms\nKöln|1200.5|2\nRome|30|\nKöln|4.25|7\n", "'|'");
        addRow("blanks", "city price rooms\nKöln 1200.5\t2\nRome   30 NA\nKöln 4.25 7\n", "'NA' as missing");
        addRow("lined up",
               "city   price  rooms\n----   -----  -----\nKöln  1200.5      2\nRome      30\nKöln    4.25      7\n",
               "blanks");
        addRow("titles", "Flats,,\nExported,2024-01-31,\n\n" + header + body, "Skipped rows 1 to 2");
        addRow("groups", "place,flat,flat\n" + header + body, "Skipped row 1");
        addRow("comments", "# by, me, today\n# " + header + body, "Skipped row 1");
        addRow("units", header + ",EUR,-\n" + body, "as units");
        addRow("footer", header + body + "\nSource: the town hall, 2024\n", "row 6 ('Source: the town hall");
        addRow("totals", header + body + "Total,1234.75,9\n", "as totals or a footer");
        addRow("empty rows", header + "Köln,1200.5,2\n\n,,\nRome,30,\nKöln,4.25,7\n,,\n", "2 empty rows");
        addRow("empty columns", ",city,price,rooms,\n,Köln,1200.5,2,\n,Rome,30,,\n,Köln,4.25,7,\n", "2 empty columns");
        addRow("short row", header + "Köln,1200.5,2\nRome,30\nKöln,4.25,7\n", "too few cells in 1 row (row 3)");
        addRow("two files", header + "Köln,1200.5,2\n" + header + "Rome,30,\nKöln,4.25,7\n", "repeated column names");
        addRow("columns swapped", header + "Köln,1200.5,2\nRooms,City,price\n,Rome,30\n7,Köln,4.25\n", "by name");
        addRow("swapped and back", header + "Köln,1200.5,2\nprice,city,rooms\n30,Rome,\n" + header + "Köln,4.25,7\n",
               "by name");
        addRow("two titles", "May\n" + header + "Köln,1200.5,2\n\nJune\n" + header + "Rome,30,\nKöln,4.25,7\n",
               "1 row (row 5) of titles");
        addRow("subtotals", header + "Köln,1200.5,2\nSubtotal,1200.5,2\nRome,30,\nKöln,4.25,7\n",
               "totals inside the table");
        for (const char* const mark : {"n/a", "?", "***", "#DIV/0!", "-", "inf", "about 3"})
            addRow(mark, concat(header, "Köln,1200.5,2\nRome,30,", mark, "\nKöln,4.25,7\n"), inQuotes(mark));
    }
    void untidyFilesEqualTheCleanOne() {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, note);
        const Table table = readText(text.toStdString());
        QCOMPARE(shown(table), clean);
        VERIFY_CONTAINS(joined(table.notes), note.toStdString());
        QCOMPARE(table.notes.empty(), note.isEmpty());
    }

    void readsCells_data() {
        addColumns({"text", "expected"});
        addRow("no header", "1,,\n2,b,3\n4,a,5\n",
               "column_1 number: 1|2|4; column_2 category: _|b|a; column_3 number: _|3|5");
        addRow("no header, words", "p,x\ne,x\np,b\n", "column_1 category: p|e|p; column_2 category: x|x|b");
        addRow("header, words", "hue,size\nred,big\nred,None\n", "hue category: red|red; size category: big|None");
        addRow("years as names", "land,2019,2020\nA,1.5,2\n", "land category: A; 2019 number: 1.5; 2020 number: 2");
        addRow("pandas' names", ",0,1\n5,1.5,2\n", "column_1 number: 5; 0 number: 1.5; 1 number: 2");
        addRow("row labels", "x y\na 1 2\nb 3 4\n", "column_1 category: a|b; x number: 1|3; y number: 2|4");
        addRow("same names", "a,a,a_2\n1,2,\n", "a number: 1; a_3 number: 2; a_2 empty: _");
        addRow("details", "Report,Sales\nDate,2024-01-31\n\nx,y\n1,2\n3,4\n", "x number: 1|3; y number: 2|4");
        addRow("sums", "x,y\n1,2\n3,4\n5,6\n7,8\n16,20\n", "x number: 1|3|5|7; y number: 2|4|6|8");
        addRow("Total as a class", "x,y\nTotal,2\nPart,4\nTotal,5\n", "x category: Total|Part|Total; y number: 2|4|5");
        addRow("quotes", "a,b\n\"x, \"\"y\"\"\",1\n5'10\",2\n", "a category: x, \"y\"|5'10\"; b number: 1|2");
        addRow("words lined up", "name     age\nAnn Lee   31\nBob        4\n",
               "name category: Ann Lee|Bob; age number: 31|4");
        addRow("one column", "name\nAnn Lee\nBob Ray\n", "name category: Ann Lee|Bob Ray");
        addRow("signs", "a\n(30)\n-$4\n−2\n+1e3\n12.5%\n1'000\n\"1,00,000\"\n",
               "a number: -30|-4|-2|1000|0.125|1000|100000");
        addRow("the file's mark", "a;b\n1.234;0,5\n", "a number: 1234; b number: 0.5");
        addRow("a scale", "n\n1\n2\n4+\n1\n4+\n", "n category: 1|2|4+|1|4+");
        addRow("day first", "d\n01/02/2024\n31/01/24\n", "d date: 2024-02-01|2024-01-31");
        addRow("month first", "d\n1/2/2024 12:00 AM\n1/31/2024 1:30 PM\n", "d date: 2024-01-02|2024-01-31 13:30:00");
        addRow("zones", "d\n2024-01-05T10:00:00Z\n2024/01/05 10:00+02:00\n",
               "d date: 2024-01-05 10:00:00|2024-01-05 08:00:00");
        addRow("month names", "d,n\n\"Fri, March 1st, 2024\",1\n5-Jan-24,1\n2024-06,1\n",
               "d date: 2024-03-01|2024-01-05|2024-06-01; n number: 1|1|1");
        addRow("times", "a,b\n18.00.00,9:30\n10.15.00,23:59:59\n",
               "a date: 18:00:00|10:15:00; b date: 09:30:00|23:59:59");
        addRow("dates as numbers", "sale_date\n20240131\n45323\n", "sale_date date: 2024-01-31|2024-02-01");
        addRow("versions", "v\n1.2.10\n1.3.11\n", "v category: 1.2.10|1.3.11");
        addRow("names like a format's mark", "PAR1,ORC\n1,2\n", "PAR1 number: 1; ORC number: 2");
        addRow("words swapped", "a,b\nx,y\nb,a\nw,z\n", "a category: x|z; b category: y|w");
        addRow("the same answer twice", "a,b\n1,2\nno,no\n3,4\n5,6\n", "a number: 1|_|3|5; b number: 2|_|4|6");
        addRow("bounds", "a,b\n1,2\n<1,>9\n3,4\n5,6\n", "a number: 1|_|3|5; b number: 2|_|4|6");
        addRow("remarks beside a label", "k,a,b\nx,1,2\nx,ill,away\nx,3,4\nx,5,6\n",
               "k category: x|x|x|x; a number: 1|_|3|5; b number: 2|_|4|6");
        addRow("a stray mark", "a,b\n1,\"x\n2,y\n", "a number: 1|2; b category: \"x|y");
        addRow("two stray marks", "a,b\n1,\"x\n2,y\"\n3,z\n", "a number: 1|2|3; b category: \"x|y\"|z");
        addRow("a quotation", "a\tb\n1\t\"Hi\" she said\n2\t\"y\"\n", "a number: 1|2; b category: \"Hi\" she said|y");
        addRow("a quotation first", "a,b\n\"Hi\" there,\"x\"\nz,y\nw,y\n",
               "a category: \"Hi\" there|z|w; b category: x|y|y");
        addRow("a closing mark lost", "\"a\",\"b\"\n\"x\",\"y\n\"z\",\"w\"\n", "a category: x|z; b category: \"y|w");
        addRow("an address", "a,b\n1,\"Flat\n2, High St\"\n3,z\n", "a number: 1|3; b category: Flat\n2, High St|z");
        addRow("lines like rows, among quoted cells", "a,b\nx,\"p,q\"\ny,\"r\ns,t\"\n",
               "a category: x|y; b category: p,q|r\ns,t");
        addRow("prose in a first cell", "a,b\n\"nice, but\nsmall\",5\nx,6\n",
               "a category: nice, but\nsmall|x; b number: 5|6");
        addRow("lines in a middle cell", "a,b,c\nx,\"p\nq\",y\nx,r,y\n",
               "a category: x|x; b category: p\nq|r; c category: y|y");
        addRow("codes", "zip,hour\n01234,07\n90210,18\n", "zip category: 01234|90210; hour number: 7|18");
        addRow("releases", "v\n3.1\n3.10\n3.1\n3.10\n3.9\n", "v category: 3.1|3.10|3.1|3.10|3.9");
        addRow("none as a level", "n\n1\nnone\n2\nnone\n1\n", "n category: 1|none|2|none|1");
        addRow("none beside 0", "n\n0\nnone\n2\nnone\n1\n", "n number: 0|_|2|_|1");
        addRow("inf as a level", "depth\n2\ninf\n4\ninf\n2\n", "depth category: 2|inf|4|inf|2");
        addRow("another column's order", "a,b\n01/02/2024,02/13/2024\n", "a date: 2024-01-02; b date: 2024-02-13");
        addRow("long identifiers", "id\n007\n12345678901234567891\n", "id identifier: 007|12345678901234567891");
    }
    void readsCells() {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, expected);
        QCOMPARE(shown(readText(text.toStdString())), QString::fromUtf8(expected));
    }

    void refusesWithTheCause_data() {
        addColumns({"text", "message"});
        addRow("empty", "", "table.csv. It is empty");
        addRow("header only", "a,b,,\n", "no rows of data");
        addRow("date order", "d\n01/02/2024\n", "'01/02/2024' in row 2, and no date there shows");
        addRow("decimal", "a;b\n1;1,234\n", "Set data.decimal");
        addRow("one column of decimals", "price\n1,5\n2,5\n", "data.decimal");
        addRow("header or data", "x,1,2\n3,4,5\n6,7,9\n", "Set data.header");
        addRow("long row", "a,b\n1,2\n3,4,5\n6,7\n", "row 3 ('3, 4, 5') has 3 cells");
        addRow("short row between blanks", "a b c\n1 2 3\n4 5\n6 7 8\n", "row 3 ('4, 5') has 2 cells");
        addRow("open quote", "a,b\n0,w\n1,\"x\nand\nmore\n", "Row 3 opens a quotation mark");
        addRow("encoding", "a,b\nK\xF6ln,1\n", "Line 2 is not UTF-8");
        addRow("binary", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0"s, "binary data");
        addRow("xls", "\xD0\xCF\x11\xE0\xA1\xB1", "old .xls");
        addRow("gzip", "\x1F\x8B\x08", "compressed");
        addRow("cut workbook", "PK\x03\x04....", "damaged");
        addRow("JSON", "[{\"a\": 1}]", "JSON");
        addRow("decimal between tabs", "a\tb\n1\t1.200\n", "Set data.decimal");
        addRow("currencies", "a,b\n$1,1\n2 €,2\n", "Convert them to one currency");
        addRow("year first or last", lines("d", 15, [](int row) { return concat("24-03-", row + 13); }),
               "whether the year comes first");
        addRow("a cell left out", "a,b,c\n1,x,2\n3,4\n5,y,6\n", "row 3 ('3, 4') has 2 cells, and they do not fit");
        addRow("a number left out",
               lines("a,b,c", 20, [](int row) { return concat(row, row == 9 ? "," : ",0.5,", 900 + row); }),
               "row 11 ('9, 909') has 2 cells");
        addRow("other columns", "x,y\n1,2\n3,4\nu,v\n5,6\n7,8\n",
               "second table with other columns seems to start at row 4");
        addRow("other columns, apart", "x,y\na,2\nb,4\nc,5\nd,6\n\nu,v\nc,6\nd,8\n", "second table");
        addRow("a short table first",
               "x,y,z\n1,2,3\n4,5,6\n7,8,9\n\n" + lines("a,b,c,d,e", 20, [](int) { return "1,2,3,4,5"s; }),
               "set data.skip_rows = 5");
        addRow("fewer columns", "x,y,z\n1,2,3\n4,5,6\n7,8,9\n1,2,3\n\nz,x\n5,6\n", "second table");
        addRow("one column renamed", "a,b,c\nx,y,z\nx,y,z\nb,a,d\ny,x,w\n", "second table");
        addRow("Parquet", "PAR1\x15\x04\x15\0\0PAR1"s, "a Parquet file");
        addRow("NumPy", "\x93NUMPY\x01\0v\0{'descr'"s, "a NumPy .npy array");
        addRow("NumPy archive", "PK\x03\x04" + std::string(22, '\0') + "\x05\0\0\0x.npy"s, "a NumPy .npz archive");
        addRow("Feather", "ARROW1\0\0"s, "a Feather or Arrow file");
        addRow("HDF5", "\x89HDF\r\n\x1A\n", "an HDF5 file");
        addRow("SQLite", "SQLite format 3\0"s, "an SQLite database");
        addRow("pickle", "\x80\x04\x95", "a Python pickle");
        addRow("SPSS", "$FL2@(#) IBM SPSS", "an SPSS file");
        addRow("Stata", "<stata_dta><header>", "a Stata file");
        addRow("too wide", std::string(100'001, ',') + "1\n", "100,000 columns");
    }
    void refusesWithTheCause() {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, message);
        VERIFY_FAILS_WITH(readText(text.toStdString()), message.toStdString());
    }

    void settingsSettleDoubts() {
        QCOMPARE(shown(readText("a\nK\xF6ln \x80\n", {.encoding = "windows-1252"})), "a category: Köln €");
        QCOMPARE(shown(readText("d\n01/02/2024\n", {.dateOrder = "mdy"})), "d date: 2024-01-02");
        QCOMPARE(shown(readText("a;b\n1;1,234\n", {.decimal = "."})), "a number: 1; b number: 1234");
        QCOMPARE(shown(readText("price\n1,5\n2,5\n", {.decimal = ","})), "price number: 1.5|2.5");
        QCOMPARE(shown(readText("a:b\n1:2\n", {.delimiter = ":"})), "a number: 1; b number: 2");
        QCOMPARE(shown(readText("x\n\n7\n8\n", {.header = true, .skipRows = 2})), "7 number: 8");
        QCOMPARE(shown(readText("x\ny\n", {.header = false})), "column_1 category: x|y");
        QCOMPARE(shown(readText("a,b\n-200.0,x\n1,?!\n", {.missing = {"-200", "?!"}})),
                 "a number: _|1; b category: x|_");
    }

    void refusesBadSettings() {
        VERIFY_FAILS_WITH(readText("a\n1\n", {.delimiter = "ab"}), "data.delimiter is 'ab'");
        VERIFY_FAILS_WITH(readText("a\n1\n", {.decimal = ";"}), "data.decimal is ';'");
        VERIFY_FAILS_WITH(readText("a\n1\n", {.encoding = "runes"}), "data.encoding is 'runes'");
        VERIFY_FAILS_WITH(readText("a\n1\n", {.dateOrder = "dym"}), "data.date_order is 'dym'");
        VERIFY_FAILS_WITH(readText("a\n1\n", {.skipRows = -1}), "data.skip_rows is -1");
    }

    void forcedKindsHoldOnOneRow() {
        using enum ColumnKind;
        const TableOptions options{.kinds = {{"id", Number}, {"zip", Category}, {"day", Date}, {"gone", Text}}};
        QCOMPARE(shown(readText("id,zip,day\n7,1.0,20240131\n", options)),
                 "id number: 7; zip category: 1.0; day date: 2024-01-31");
        QCOMPARE(shown(readText("id,zip,day\nNA,x,\n", options)), "id number: _; zip category: x; day date: _");
        QCOMPARE(readText("zip\n1\n1.0\n100000\n", options).columns[0].labels, (std::vector{"1"s, "1.0"s, "100000"s}));
        QCOMPARE(shown(readText("red\n", {.kinds = {{"column_1", Category}}})), "column_1 category: red");
        VERIFY_FAILS_WITH(readText("id,zip\nabc,1\n", options), "'id' has to hold numbers, but has 'abc' in row 2");
    }

    void tellsIdentifiersFromMeasurements() {
        const Table table = readText(lines("instant,userId,code,remark,year,price,paid,age", 50, [](int row) {
            return concat(row + 1, ',', 900 - 7 * row, ",A", row, ",flat ", row, " is nice,", 1970 + row, ',',
                          1000 + 37 * row, ',', 3 * row, ',', row);
        }));
        std::vector<std::string> kinds;
        kinds.reserve(table.columns.size());
        for (const Column& column : table.columns)
            kinds.emplace_back(kindName(column.kind));
        QCOMPARE(joined(kinds, " "), "identifier identifier identifier text number number number number");
        QCOMPARE(cellText(*findColumn(table, "instant"), 49), "50");
        QCOMPARE(cellText(*findColumn(table, "remark"), 3), "flat 3 is nice");
        VERIFY_CONTAINS(joined(table.notes), "'remark' looks like free text");
    }

    void aLateStrayCellIsMissing() {
        const Table table = readText(
            lines("x,y", 30'000, [](int row) { return row == 29'000 ? "oops,\"a\nb\""s : concat(row, ".5,é"); }));
        QCOMPARE(table.columns[0].kind, ColumnKind::Number);
        QCOMPARE(table.columns[0].missing, 1);
        QCOMPARE(table.columns[0].numbers.back(), 29'999.5);
        QCOMPARE(table.columns[1].labels, (std::vector{"é"s, "a\nb"s}));
        VERIFY_CONTAINS(joined(table.notes), "'oops' in row 29,002");
    }

    void notesWhatMayBeAMistake() {
        VERIFY_CONTAINS(joined(readText("a,b\nRed,1\nred.,2\n").notes), "both 'Red' and 'red.'");
        VERIFY_CONTAINS(joined(readText("a,b\n1,\"x\nand, y\"\n3,z\n").notes), "several lines in row 2");
        VERIFY_CONTAINS(joined(readText("a,b\n$1,1\n2 €,2\n", {.kinds = {{"a", ColumnKind::Number}}}).notes),
                        "not converted");
        VERIFY_CONTAINS(joined(readText("a,b\nNA,1\nx,?\ny,-9\nz,NA\n", {.missing = {"-9"}}).notes),
                        "Read '-9', '?' and 'NA' as missing, in 4 cells.");
    }

    void readsWorkbooks() {
        const test::Scratch scratch;
        const Path path = scratch.path("sales.xlsx");
        test::runPython("data/table_workbook.py", {path});
        const Table table = readTable(path);
        QCOMPARE(shown(table), "day date: 2024-01-31|2024-02-01 18:00:00|_; amount number: 1.234|2.468|_; "
                               "paid category: TRUE|FALSE|TRUE");
        VERIFY_CONTAINS(joined(table.notes), "Read the sheet 'Sales', and not 'About'");
        QCOMPARE(shown(readTable(path, {.decimal = ",", .sheet = "2"})), shown(table));
        QCOMPARE(shown(readTable(path, {.sheet = "About"})), "remark category: none");
        VERIFY_FAILS_WITH(readTable(path, {.sheet = "Sale"}), "Did you mean 'Sales'?");
        test::runPython("data/table_workbook.py", {path, "1904"});
        QCOMPARE(cellText(readTable(path).columns[0], 0), "2028-02-01");
    }

    void readsWorkbooksAsTheyAreShown() {
        const test::Scratch scratch;
        const Path path = scratch.path("shown.xlsx");
        test::runPython("data/table_workbook.py", {path, "shown"});
        const Table table = readTable(path, {.kinds = {{"dose", ColumnKind::Category}}});
        QCOMPARE(shown(table), "ward name category: a_x0041_|a_x0041_|b; zip category: 01234|90210|01234; "
                               "dose category: 0.125|0.5|0.125; twice empty: _|_|_");
        for (const char* const note : {"3 formulas with no saved value as missing, from cell D3",
                                       "Filled 1 merged cell", "1 hidden row, from row 4", "Skipped row 1"})
            VERIFY_CONTAINS(joined(table.notes), note);
        QCOMPARE(shown(readTable(path, {.format1 = true})),
                 "ward_x000D_name category: a_x005F_x0041_|_|b; zip number: 1234|90210|1234; "
                 "dose number: 0.125|0.5|0.125; twice number: 0|_|0");
    }

    void strayMarksSwallowNoRows() {
        // Enough rows for marks and quoted lines to fall across the ends of blocks.
        for (const std::string_view end : {"", "\r"}) {
            const Table table = readText(lines("n,remark,x", 60'000, [&](int row) {
                const char* const usual = row < 30'000 && row % 7 == 0 ? "\"one,\ntwo \"\"2\"\"\"" : "plain";
                return concat(row % 9, ',', row % 9001 == 5 ? "\"open" : usual, ",1", end);
            }));
            QCOMPARE(table.rows, 60'000);
            QCOMPARE(table.columns[1].labels, (std::vector{"one,\ntwo \"2\""s, "plain"s, "\"open"s}));
            VERIFY_CONTAINS(joined(table.notes), "stray quotation mark as text in 7 cells");
        }
    }

    void aLateStrayMarkSwallowsNoRows() {
        // At the start of a block, inside one, and on the last line that one completes.
        for (const int stray : {8190, 8191, 8192, 12'000}) {
            const Table table =
                readText(lines("n,label", 20'000, [&](int row) { return row == stray ? "1,\"abcd"s : "1,\"abc\""s; }));
            QCOMPARE(table.rows, 20'000);
            QCOMPARE(cellText(table.columns[1], stray), "\"abcd");
        }
    }

    void aLongSecondTableGoesByName() {
        const Table table = readText(lines("hue,x,y", 10, [](int row) { return concat("red,", row, ",0.5"); }) +
                                     lines("y,hue,x", 90, [](int row) { return concat("0.5,red,", row); }));
        QCOMPARE(table.rows, 100);
        QCOMPARE(table.columns[0].labels, std::vector{"red"s});
        QCOMPARE(table.columns[2].numbers, std::vector(100, 0.5));
    }

    void aLateNumberSettlesTheMark() {
        const Table table =
            readText(lines("a\tb", 2000, [](int row) { return row < 1999 ? "1.200\t3"s : "1.200\t0,5"s; }));
        QCOMPARE(table.columns[0].numbers.front(), 1200.0);
    }

    void paddingTellsCodesFromQuantities() {
        const Table table = readText(lines("m,state,postal,row,late", 2400, [](int row) {
            const std::string month = concat(row % 12 < 9 ? "0" : "", row % 12 + 1);
            return concat(month, ',', month, ",0", 1000 + row, ',', row, ".0,", row < 2000 ? "123" : "012");
        }));
        QCOMPARE(table.columns[0].kind, ColumnKind::Number);
        QCOMPARE(cellText(table.columns[1], 0), "01");
        QCOMPARE(cellText(table.columns[2], 0), "01000");
        QCOMPARE(cellText(table.columns[3], 1), "1.0");
        QCOMPARE(table.columns[4].labels, (std::vector{"123"s, "012"s}));
    }

    void format1ReadsAsItDid_data() {
        addColumns({"text", "expected"});
        addRow("1.234", "a\tb\n1\t1.200\n", "a number: 1; b number: 1.2");
        addRow("codes", "zip\n01234\n3.10\n", "zip number: 1234|3.1");
        addRow("labels", "n\n01\n1.0\n4+\n5+\n", "n category: 1|1|4+|5+");
        addRow("NA", "region\nEU\nNA\nAPAC\n", "region category: EU|_|APAC");
        addRow("missing codes", "a\n1\n2\n-999\n", "a number: 1|2|-999");
        addRow("stray marks", "a,b\n1,\"x\n2,y\"\n3,z\n", "a number: 1|3; b category: x\n2,y|z");
        addRow("two tables", "x,y\n1,2\ny,x\n3,4\n5,6\n", "x number: 1|_|3|5; y number: 2|_|4|6");
        addRow("subtotals", "a,b\nx,1\nSubtotal,1\ny,2\n", "a category: x|Subtotal|y; b number: 1|1|2");
        addRow("a cell left out", "a,b,c\n1,x,2\n3,4\n5,y,6\n", "a number: 1|3|5; b category: x|4|y; c number: 2|_|6");
        addRow("none", "n\n1\nnone\n2\nnone\n1\n", "n number: 1|_|2|_|1");
        addRow("currencies", "a,b\n$1,1\n2 €,2\n", "a number: 1|2; b number: 1|2");
    }
    void format1ReadsAsItDid() {
        QFETCH(QByteArray, text);
        QFETCH(QByteArray, expected);
        QCOMPARE(shown(readText(text.toStdString(), {.format1 = true})), QString::fromUtf8(expected));
    }

    void realMessagesKeepTheirRows() {
        SKIP_WITHOUT_SAMPLES();
        QCOMPARE(readTable(test::sample("text/sms.tsv")).rows, 5574);
        QCOMPARE(readTable(test::sample("text/sms.tsv"), {.format1 = true}).rows, 4837);
    }

    void reportsProgressAndStops() {
        const std::string text = lines("x,y", 50'000, [](int row) { return concat(row, ".5,1"); });
        std::vector<double> fractions;
        readText(text, {}, {.report = [&](double fraction) { fractions.push_back(fraction); }});
        QVERIFY(fractions.size() > 4 && std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1.0);

        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 readText(text, {}, {stop.get_token(), [&](double) { stop.request_stop(); }}));
    }

    void refusesAtOnceWhatCannotFit() {
#ifdef __SANITIZE_THREAD__
        QSKIP("ThreadSanitizer leaves too few addresses to map such a file.");
#endif
        const test::Scratch scratch;
        const Path path = scratch.write("huge.csv", lines("x,y", 200'000, [](int) { return "1,2"s; }));
        // The rest of the file is a hole, which takes no room on disk.
        std::filesystem::resize_file(path, 4'000'000'000'000);
        VERIFY_FAILS_WITH(readTable(path), "would need 16 TB of memory");
    }

    void realTablesReadAsInPandas() {
        SKIP_WITHOUT_SAMPLES();
        const std::string json = readFile(test::sample("tables/expected.json"));
        const QJsonObject files = QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
        QVERIFY(!files.isEmpty());
        for (const QString& name : files.keys()) {
            const QJsonValue expected = files[name];
            const Table table = readTable(test::sample("tables") / name.toStdString(), {.findMissingCodes = false});
            const QJsonValue key = expected["column"];
            const Column* column =
                key.isString() ? findColumn(table, key.toString().toStdString()) : &table.columns.at(key.toInt());
            QVERIFY2(column && column->kind == ColumnKind::Number, qPrintable(name));
            QCOMPARE(table.rows, expected["rows"].toInt());
            QCOMPARE(column->missing, expected["missing"].toInt());
            double sum = 0;
            for (const double number : column->numbers)
                sum += std::isnan(number) ? 0 : number;
            const double mean = sum / static_cast<double>(table.rows - column->missing);
            QVERIFY2(std::abs(mean - expected["mean"].toDouble()) < 1e-6, qPrintable(name));
        }
    }
};

CAIRN_TEST_SUITE(data_table_reading_test, TableReadingTest, QCoreApplication)
#include "table_reading_test.moc"
