#include "core/run/library/workspace.h"
#include "core/run/run_data.h"
#include "core/run/storage/run_lock.h"
#include "core/run/training/branch.h"
#include "core/run/training/launch.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class LibraryTest : public QObject {
    Q_OBJECT

    static Path train(const Path& folder, std::int64_t epochs) {
        const Experiment experiment{.network = "Linear(?, ?)", .data = {.source = "builtin:moons"}, .epochs = epochs};
        return Session(startRun(experiment, loadDataset(dataToLoad(experiment)), folder)).finish().folder;
    }

private slots:
    void aLongRunIsSummarisedFromSamples() {
        const test::Scratch scratch;
        const Path run = train(scratch.path("run"), 1500);
        const History history = readMetrics(run / "metrics.csv");
        const RunSummary summary = summariseRun(run);
        QCOMPARE(summary.state, RunSummary::State::Finished);
        QCOMPARE(summary.best.value, history[summary.best.epoch - 1].validation.loss);
        QCOMPARE(summary.curve.front(), static_cast<float>(history.front().validation.loss));
        QCOMPARE(summary.curve.back(), static_cast<float>(history.back().validation.loss));
    }

    void aBranchFindsItsRenamedParent() {
        const test::Scratch scratch;
        Replayer parent(openRun(train(scratch.path("parent"), 6)));
        Session(branchRun(parent, 4, {"train.batch_size=8"}, scratch.path("branch"))).finish();
        const Path renamed = renameRun(scratch.path("parent"), "elder");
        const Path copy = duplicateRun(renamed);
        QCOMPARE(summariseRun(scratch.path("branch")).parent, renamed);
        QCOMPARE(Replayer(openRun(scratch.path("branch"))).checkout(2).state.epoch(), 2);
        QCOMPARE(readFile(copy / "best.pt"), readFile(renamed / "best.pt"));
        VERIFY_FAILS_WITH(renameRun(copy, "elder"), "already exists");
    }

    void aWorkspaceNoticesEachChangeOnce() {
        const test::Scratch scratch;
        Workspace workspace(scratch.path());
        const Path run = train(scratch.path("deep/run"), 2);
        QVERIFY(workspace.refresh());
        QVERIFY(!workspace.refresh());
        writeLabel(RunFolder(run), {"a \"note\"\nof two lines", "#009e73"});
        QVERIFY(workspace.refresh());
        QCOMPARE(workspace.summaries().at(0).label.notes, "a \"note\"\nof two lines");
        std::filesystem::remove_all(run);
        QVERIFY(workspace.refresh());
        QVERIFY(workspace.summaries().empty());
    }

    void glancesFindEveryChangeInALargeWorkspace() {
        const test::Scratch scratch;
        const Path run = train(scratch.path("run"), 2);
        for (int i = 0; i < 2500; ++i)
            createFolders(scratch.path(concat("empty-", i)));
        Workspace workspace(scratch.path());
        workspace.refresh();
        QCOMPARE(workspace.takeChanges().summaries.size(), 1);
        // Folders that have just changed are looked at every time. This test is of the others.
        QTest::qSleep(3100);
        QVERIFY(!workspace.refresh());
        const auto changesWithin = [&](int glances) {
            while (glances-- > 0)
                workspace.glance();
            return workspace.takeChanges();
        };
        RunLock lock((RunFolder(run)));
        lock.markTraining(true);
        QCOMPARE(changesWithin(51).summaries.at(0).state, RunSummary::State::Training);
        QVERIFY(changesWithin(3).summaries.empty());
        const Path deep = train(scratch.path("empty-77/deep"), 2);
        QCOMPARE(changesWithin(3).summaries.at(0).path, deep);
        std::filesystem::rename(deep, scratch.path("moved"));
        const Workspace::Changes changes = changesWithin(1);
        QCOMPARE(changes.summaries.at(0).path, scratch.path("moved"));
        QCOMPARE(changes.gone, std::vector{deep});
    }
};

CAIRN_TEST_SUITE(run_library_test, LibraryTest, QCoreApplication)
#include "library_test.moc"
