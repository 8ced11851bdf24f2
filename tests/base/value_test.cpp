#include "core/base/value.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class ValueTest : public QObject {
    Q_OBJECT
private slots:
    void takesNumbersInAnyGuise() {
        QCOMPARE(Value(3.0).integer(), 3);
        QCOMPARE(Value(Array::ofFloats({}, {7})).integer(), 7);
        QCOMPARE(Value(Array(DType::Int64, {}, Bytes::own(std::vector{INT64_MAX}))).integer(), INT64_MAX);
        QCOMPARE(Value(2).number(), 2.0);
        QVERIFY(!Value(true).isNumber());
    }

    void saysWhatItExpectedAndFound() {
        VERIFY_FAILS_WITH(Value(0.5).integer(), "Expected a whole number, but found 0.5.");
        VERIFY_FAILS_WITH(Value::dict({{"a", 1}}).at("b"), "a dict with the key 'b', but found {'a': 1}.");
        VERIFY_FAILS_WITH(Value::dict({{"a", 1}}).toStateDict(), "a tensor under 'a'");
    }

    void printsAsPythonDoes() {
        QCOMPARE(summary(Value::tuple({0.001, 1e-8, 100000.0, "adam", Value(), Value::tuple({1})})),
                 "(0.001, 1e-08, 100000.0, 'adam', None, (1,))");
        QVERIFY(summary(Value::list(std::vector<Value>(1000, "é"))).ends_with("…"));
        QCOMPARE(typeName(Value::stateDict({})), "OrderedDict");
    }

    void comparesDeeplyAndBitForBit() {
        QVERIFY(Value::list({NAN, "a"}) == Value::list({NAN, "a"}));
        QVERIFY(Value::list({1}) != Value::tuple({1}));
        QVERIFY(Value(1) != Value(1.0));
    }
};

CAIRN_TEST_SUITE(base_value_test, ValueTest, QCoreApplication)
#include "value_test.moc"
