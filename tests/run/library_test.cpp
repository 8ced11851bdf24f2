#include "core/run/branch.h"
#include "core/run/launch.h"
#include "core/run/library/workspace.h"
#include "core/run/logs/foreign_log.h"
#include "core/run/run_data.h"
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

    void followsRealEventFilesByteByByte() {
        const test::Scratch scratch;
        QCOMPARE(runProcess(test::sourceFile(".deps/tensorboard/bin/python"),
                            {test::sourceFile("tests/run/tensorboard_oracle.py"), "write", scratch.path("real")})
                     .status,
                 0);
        ForeignLog log(scratch.path("copy"));
        for (const auto& entry : std::filesystem::directory_iterator(scratch.path("real"))) {
            const std::string bytes = readFile(entry.path());
            for (std::size_t length = 0; length < bytes.size() + 1000; length += length < 300 ? 1 : 997) {
                scratch.write("copy" / entry.path().filename(), bytes.substr(0, length));
                log.update();
            }
        }
        QVERIFY(log.problems().empty());
        QCOMPARE(log.series().at("Loss/train").values.size(), 3000);
        QCOMPARE(log.series().at("Loss/train").values[3], 0.25);
        QCOMPARE(log.best()->tag, "Loss/val");
        QCOMPARE(log.best()->step, 1000);
        scratch.write("copy/events.out.tfevents.9", std::string(100, 'x'));
        QVERIFY(log.update());
        QCOMPARE(log.problems().size(), 1);
    }

    void followsACsvThatGainsAColumn() {
        const test::Scratch scratch;
        ForeignLog log(scratch.path());
        scratch.write("metrics.csv", "epoch,loss\r\n0,0.5\r\n");
        log.update();
        scratch.write("metrics.csv", "epoch,loss,val_acc\r\n0,0.5,\r\n1,0.4,0.9\r\n2,0.3,0.8\r\n");
        log.update();
        QCOMPARE(log.series().at("loss").values, (std::vector{0.5, 0.4, 0.3}));
        QCOMPARE(log.best()->value, 0.9);
    }
};

CAIRN_TEST_SUITE(run_library_test, LibraryTest, QCoreApplication)
#include "library_test.moc"
