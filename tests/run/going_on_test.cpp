#include "core/run/run_data.h"
#include "core/run/training/continuation.h"
#include "core/run/training/last_good_epoch.h"
#include "core/run/training/launch.h"
#include "tests/support/fixtures.h"

#include <cmath>

using namespace cairn;

namespace fs = std::filesystem;
using Kind = Continuation::Kind;

/// Where a run that has ended goes on from, and in which folder.
class GoingOnTest : public QObject {
    Q_OBJECT

    static RunFolder train(const Path& folder) {
        const Experiment experiment{.network = "Linear(?, ?)", .data = {.source = "builtin:moons"}, .epochs = 2};
        Session(startRun(experiment, loadDataset(dataToLoad(experiment)), folder)).finish();
        return RunFolder(fs::canonical(folder));
    }

    static std::int64_t lastGoodOf(Ending ending, const std::vector<double>& losses, std::int64_t epoch = 0) {
        History history;
        for (const double loss : losses)
            history.push_back({.epoch = ++epoch, .validation = {.loss = loss}});
        return lastGoodEpoch({.ending = ending, .epoch = epoch}, history);
    }

private slots:
    void aRunThatDivergedFallsBackToAFiniteEpoch() {
        QCOMPARE(lastGoodOf(Ending::Diverged, {0.9, 0.8, NAN}), 2);
        QCOMPARE(lastGoodOf(Ending::Diverged, {0.9, NAN, 0.8, INFINITY, NAN, NAN}), 3);
        QCOMPARE(lastGoodOf(Ending::Diverged, {0.9, 0.8, NAN}, 20), 22);
        QCOMPARE(lastGoodOf(Ending::Diverged, {NAN, NAN}), 0);
    }

    void theEpochThatDivergedIsNeverGood() {
        QCOMPARE(lastGoodOf(Ending::Diverged, {0.9, 0.8, 0.7}), 2);
        QCOMPARE(lastGoodOf(Ending::Diverged, {0.9}), 0);
    }

    void anyOtherRunStandsWhereItEnded() {
        for (const Ending ending : {Ending::Finished, Ending::EarlyStopped, Ending::Stopped, Ending::Failed})
            QCOMPARE(lastGoodOf(ending, {0.9, 0.8, NAN}), 3);
    }

    void theLatestCheckpointResumesItsRun() {
        const test::Scratch scratch;
        const RunFolder run = train(scratch.path("run"));
        fs::create_symlink(run.latest(), scratch.path("link.pt"));
        for (const Path& file : {run.latest(), scratch.path("link.pt")}) {
            const Continuation next = continuationFrom(file, 2);
            QCOMPARE(next.kind, Kind::Resume);
            QCOMPARE(next.folder, run.path());
        }
    }

    void anythingElseBranches() {
        const test::Scratch scratch;
        const RunFolder run = train(scratch.path("run"));
        const Path around = run.path().parent_path();
        const auto branchOf = [](const Continuation& next) { return next.kind == Kind::Branch ? next.folder : Path(); };
        QCOMPARE(branchOf(continuationFrom(run.latest(), 2, "elsewhere")), Path("elsewhere"));
        QCOMPARE(branchOf(continuationFrom(run.best(), 1)), around / "run-from-1");
        fs::create_directory(around / "run-from-1");
        QCOMPARE(branchOf(continuationFrom(run.best(), 1)), around / "run-from-1-2");
        fs::copy_file(run.latest(), around / "copy.pt");
        QCOMPARE(branchOf(continuationFrom(around / "copy.pt", 2)), around / "copy.pt-from-2");
    }
};

CAIRN_TEST_SUITE(run_going_on_test, GoingOnTest, QCoreApplication)
#include "going_on_test.moc"
