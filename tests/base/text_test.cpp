#include "core/base/text.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class TextTest : public QObject {
    Q_OBJECT
private slots:
    void formatsNumbersForPeople() {
        QCOMPARE(formatCount(-123456), "-123,456");
        QCOMPARE(counted(2000, "row"), "2,000 rows");
        QCOMPARE(formatScore(0.5), "0.5000");
        QCOMPARE(formatScore(51234.6), "51,235");
        QCOMPARE(formatBytes(1.44e6), "1.4 MB");
    }

    void exactNumbersRoundTrip() { QVERIFY(std::stod(formatExact(0.1 + 0.2)) == 0.1 + 0.2); }

    void suggestsOnlyNearNames() {
        const std::vector<std::string> names{"Linear", "ReLU"};
        QCOMPARE(suggestion("Liner", names), "Did you mean 'Linear'?");
        QCOMPARE(suggestion("Attention", names), "The choices are Linear and ReLU.");
    }
};

CAIRN_TEST_SUITE(base_text_test, TextTest, QCoreApplication)
#include "text_test.moc"
