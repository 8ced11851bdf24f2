#include "core/analysis/tensor_grid.h"
#include "tests/support/fixtures.h"

#include <numeric>

using namespace cairn;

class TensorGridTest : public QObject {
    Q_OBJECT

private slots:
    void filtersBecomeTiles() {
        std::vector<float> values(16);
        std::iota(values.begin(), values.end(), 0.0F);
        const TensorGrid grid = gridOf(Array::ofFloats({4, 1, 2, 2}, values));
        QCOMPARE(grid.values,
                 (std::vector<float>{0, 1, 0, 4, 5, 2, 3, 0, 6, 7, 0, 0, 0, 0, 0, 8, 9, 0, 12, 13, 10, 11, 0, 14, 15}));
        QCOMPARE(grid.positions[2], TensorGrid::gap);
        QCOMPARE(grid.indexOf(23), "[3, 0, 1, 0]");
    }

    void aLargeDifferenceKeepsItsOutlier() {
        std::vector<float> values(3'000'000, 1);
        const Array base = Array::ofFloats({1000, 3000}, values);
        values[777 * 3000 + 1234] = -8;
        const TensorGrid grid = gridOf(Array::ofFloats({1000, 3000}, values), &base);
        QVERIFY(grid.rows <= 512 && grid.columns <= 512);
        QCOMPARE(grid.indexOf(std::ranges::find(grid.values, -9.0F) - grid.values.begin()), "[777, 1234]");
    }
};

CAIRN_TEST_SUITE(analysis_tensor_grid_test, TensorGridTest, QCoreApplication)
#include "tensor_grid_test.moc"
