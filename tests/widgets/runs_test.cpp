#include "core/checkpoint/writer.h"
#include "core/run/sweep/sweep.h"
#include "core/train/inference.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QProcess>

using namespace cairn;
using test::User;

/// The list of runs, and the pages that it leads to.
class RunsTest : public QObject {
    Q_OBJECT

private slots:
    void followsAndTidiesTheLibrary() {
        const User user;
        const Path damaged = user.trainInTerminal("damaged");
        replaceFile(damaged / "latest.pt", "rubbish");
        QProcess other;
        other.start(qs(test::program("cairn-cli")), {"train", qs(test::sourceFile("data/listings.toml")), "--epochs",
                                                     "100000000", "--out", qs(user.workspace() / "live")});
        user.clickItem("Runs", "live");
        user.see("training in another process");
        const auto points = [&] { return user.find<Plot>("Training curves")->chart().series.back().trace->x.size(); };
        user.waitUntil([&, before = points()] { return points() > before; }, "a growing curve");
        user.photograph("library");
        other.terminate();
        other.waitForFinished();
        user.see("interrupted");
        QCOMPARE(user.bench().library().summaryOf(damaged)->state, RunSummary::State::Damaged);

        user.press(Qt::Key_F2);
        user.type("Name", "kept");
        user.click("Rename");
        user.see("kept\ninterrupted");
        user.type("Filter the runs", "damaged");
        QVERIFY(!user.sees("kept |"));
        user.clickItem("Runs", "damaged");
        user.press(QKeySequence::Delete);
        user.click("Move to the trash");
        QVERIFY(!std::filesystem::exists(damaged));
        QVERIFY(std::filesystem::exists(user.scratch().path("Trash/files/damaged/best.pt")));
    }

    void aNewRunDoesNotTurnThePage() {
        const User user;
        user.trainInTerminal("first");
        user.clickItem("Runs", "first");
        user.openTab("Network");
        user.trainInTerminal("second");
        user.see("second |");
        QCOMPARE(user.bench().pages()->currentIndex(), Pages::Networks);
    }

    void followsAPythonLog() {
        const User user;
        const std::string start = "epoch,step,train_loss,val_loss\n0,10,0.9,\n0,20,,0.7\n1,30,0.5,\n1,40,,0.";
        user.scratch().write("runs/version_0/metrics.csv", start);
        for (const int seed : {1, 2}) {
            user.scratch().write("runs/version_0/checkpoints/notes.txt", "");
            saveCheckpoint(user.scratch().path(concat("runs/version_0/checkpoints/", seed, ".ckpt")),
                           Value::stateDict(initialWeights(Network("Linear(3, 2)"), seed)));
        }
        user.clickItem("Runs", "version_0");
        user.see("Best val_loss: 0.7000, at step 20");
        user.scratch().write("runs/version_0/metrics.csv", start + "4\n2,50,0.3,\n2,60,,0.6\n");
        user.see("Best val_loss: 0.4000, at step 40");
        user.clickItem("Checkpoints", "checkpoints/1.ckpt");
        user.clickItem("Checkpoints", "checkpoints/2.ckpt", Qt::ControlModifier);
        user.photograph("log");
        user.click("Compare two");
        user.see("They differ in 2 of 2 tensors");
    }

    void aLogDropsWhatItsScriptAbandoned() {
        const User user;
        const std::string start = "epoch,test_loss,val_loss\n1,,0.7\n2,,0.2\n3,0.1,0.3\n";
        user.scratch().write("runs/script/metrics.csv", start);
        user.clickItem("Runs", "script");
        user.see("Best val_loss: 0.2000, at step 2");
        user.scratch().write("runs/script/metrics.csv", start + "2,,0.6\n");
        user.see("Best val_loss: 0.6000, at step 2");
        user.see("left out: 3");
        QVERIFY(!user.sees("test_loss"));
    }

    void asksOneThingAfterAnotherAboutAScript() {
        const User user;
        const Value own = openCheckpoint(user.trainInTerminal("run") / "latest.pt").root;
        const Value group = Value::dict({{"lr", 0.01}, {"weight_decay", 0.05}, {"amsgrad", false}});
        saveCheckpoint(
            user.scratch().path("python.pt"),
            Value::dict({{"epoch", 4},
                         {"model", own.at("model")},
                         {"optimizer", Value::dict({{"state", Dict{}}, {"param_groups", Value::list({group})}})}}));
        user.bench().loadStateDict(user.scratch().path("python.pt"));
        user.click("Resume its run");
        user.see("whether it is Adam or AdamW");
        QVERIFY(!user.sees("--"));
        user.click("It is AdamW");
        user.click("It counts from 0");
        user.waitUntil([&] { return user.bench().training().view().origin.epoch == 5; }, "the run");
        QCOMPARE(user.bench().training().view().experiment.recipe.optimizer, "AdamW(lr=0.01, weight_decay=0.05)");
    }

    void aRunWithoutABestIsNotGivenAnothersScores() {
        const User user;
        std::filesystem::remove(user.trainInTerminal("bare") / "best.pt");
        user.trainInTerminal("whole");
        user.clickItem("Runs", "whole");
        user.openTab("Evaluate");
        user.see("Mean absolute error");
        user.clickItem("Runs", "bare");
        user.see("bare/best.pt: No such file");
        QVERIFY(!user.sees("Mean absolute error"));
    }

    void labelsAndDuplicatesARun() {
        const User user;
        const Path run = user.trainInTerminal("first");
        user.clickItem("Runs", "first");
        user.pickFor("Runs", "Notes");
        user.type("Notes", "<b>too</b> narrow");
        user.click("Save");
        user.pickFor("Runs", "Colour");
        user.pick("Green");
        QCOMPARE(readLabel(RunFolder(run)), (Label{"<b>too</b> narrow", "#009e73"}));
        user.pickFor("Runs", "Duplicate");
        user.clickItem("Runs", "first-copy", Qt::ControlModifier);
        user.see("2 runs");
        user.choose("Along the bottom", "seconds");
        double seconds = 0;
        for (const EpochMetrics& metrics : readMetrics(run / "metrics.csv"))
            seconds += metrics.seconds;
        const Plot* plot = user.find<Plot>("Curves");
        user.waitUntil([&] { return !plot->chart().series.empty(); }, "the curves");
        QCOMPARE(plot->chart().series.back().trace->x.back(), seconds);
        user.photograph("seconds");
    }

    void continuesASweepAndKeepsItFromTheTrash() {
        const User user;
        const Experiment base{.network = "Linear(?, ?)", .data = {.source = "builtin:moons"}};
        const Sweep sweep =
            Sweep::create(base, {{"train.epochs=3", "train.epochs=100000000"}}, user.workspace() / "long");
        user.clickItem("Runs", "long");
        user.see("0 of 2 runs done");
        user.click("Continue");
        user.see("1 of 2 runs done");
        user.waitUntil([&] { return RunFolder(sweep.folderOf(1)).holdsRun(); }, "the second trial");
        user.pickFor("Runs", "Move to the trash");
        user.click("Move to the trash");
        user.see("long is training");
        user.click("Cancel");
        user.click("Cancel");
        user.find("Continue");
        user.see("1 of 2 runs done");
    }
};

CAIRN_TEST_SUITE(widgets_runs_test, RunsTest, QApplication)
#include "runs_test.moc"
