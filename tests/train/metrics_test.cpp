#include "core/experiment/ending.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class MetricsTest : public QObject {
    Q_OBJECT

    static Best bestOf(const std::vector<double>& losses, Best best = {}, std::int64_t epoch = 0) {
        for (const double loss : losses)
            best.offer({.epoch = ++epoch, .validation = {loss}}, Monitor::Loss);
        return best;
    }

private slots:
    void onlyAStrictlyBetterFiniteScoreIsBest() {
        QCOMPARE(bestOf({0.5, 0.3, 0.9}).epoch, 2);
        QCOMPARE(bestOf({0.5, 0.5}).epoch, 1);
        QCOMPARE(bestOf({NAN}).epoch, 0);
        QCOMPARE(bestOf({NAN, 0.7, NAN, 0.6}).epoch, 4);
    }

    void patienceCountsOnAcrossAResume() {
        const Best best = bestOf({0.4}, bestOf({0.3, 0.5}), 2);
        QCOMPARE(best.epoch, 1);
        QCOMPARE(patienceLeft({.patience = 3}, 3, best, 0), 1);
        QCOMPARE(endingAt({.patience = 3}, 4, best, 0), Ending::EarlyStopped);
    }
};

CAIRN_TEST_SUITE(train_metrics_test, MetricsTest, QCoreApplication)
#include "metrics_test.moc"
