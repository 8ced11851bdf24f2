#include "core/base/array.h"
#include "tests/support/fixtures.h"

#include <numeric>

using namespace cairn;

namespace {

Bytes counting(std::size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.F);
    return Bytes::own(std::move(values));
}

} // namespace

class ArrayTest : public QObject {
    Q_OBJECT
private slots:
    void readsAViewInRowMajorOrder() {
        const Array transposed(DType::Float32, {3, 2}, {1, 3}, 1, counting(7));
        QCOMPARE(transposed, Array::ofFloats({3, 2}, {1, 4, 2, 5, 3, 6}));
        std::vector<double> middle(3);
        transposed.read(1, middle);
        QCOMPARE(middle, std::vector({4., 2., 5.}));
        VERIFY_FAILS_WITH(transposed.read(4, middle), "Cannot read 3 elements from position 4");
    }

    void copiesOnlyWhatIsNotContiguous() {
        const Bytes storage = counting(6);
        QCOMPARE(Array(DType::Float32, {2, 1}, {1, 9}, 0, storage).contiguousBytes().data(), storage.data());
    }

    void streamsALargeViewInPieces() {
        const Array array(DType::Float32, {1000, 700}, {1, 1000}, 0, counting(700'000));
        std::vector<std::byte> streamed;
        array.streamBytes([&](auto piece) { streamed.insert(streamed.end(), piece.begin(), piece.end()); });
        QVERIFY(Bytes::own(streamed).text() == array.contiguousBytes().text());
    }

    void staysInsideItsStorage() {
        VERIFY_FAILS_WITH(Array::ofFloats({3}, {1, 2}), "reaches outside its storage of 2 elements");
        VERIFY_FAILS_WITH(Array(DType::Float32, {3}, {INT64_MAX}, 0, counting(3)), "reaches outside");
        VERIFY_FAILS_WITH(Array(DType::Float32, {1}, {1}, -1, counting(3)), "reaches outside");
        VERIFY_FAILS_WITH(Array(DType::Float32, {1, 1}, {1}, 0, counting(3)), "No tensor can have");
    }

    void comparesBits() {
        QVERIFY(Array::ofFloats({1}, {NAN}) == Array::ofFloats({1}, {NAN}));
        QVERIFY(Array::ofFloats({1}, {0.F}) != Array::ofFloats({1}, {-0.F}));
        QVERIFY(Array::ofFloats({1}, {1}) != Array::ofFloats({}, {1}));
    }
};

CAIRN_TEST_SUITE(base_array_test, ArrayTest, QCoreApplication)
#include "array_test.moc"
