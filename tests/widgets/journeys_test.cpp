#include "core/run/storage/stored_run.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/plots/heat_map.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QProcess>
#include <QSlider>
#include <QTabBar>

using namespace cairn;
using test::User;

/// Whole tasks, from the first click to the result on disk.
class JourneysTest : public QObject {
    Q_OBJECT

private slots:
    void firstStartToATrainedModel() {
        const User user;
        user.see("18 inputs");
        user.photograph("first-start");
        user.click("Train");
        const Plot* plot = user.find<Plot>("Training curves");
        const auto points = [&] {
            return plot->chart().series.empty() ? 0 : plot->chart().series.back().trace->x.size();
        };
        user.waitUntil([&] { return points() > 0; }, "a curve");
        QVERIFY(points() < 2000);
        user.see("Latest: epoch 2,000");
        user.see("% worse");
        user.waitForRun();
        const RunCheckpoint best = loadRunCheckpoint(user.workspace() / "listings/best.pt");
        QVERIFY(
            user.sees("Best: epoch " + countText(best.state.epoch()) + ", " + scoreText(best.state.validation.loss)));
        QCOMPARE(plot->chart().marks.back().x, static_cast<double>(best.state.epoch()));
        user.photograph("train");
    }

    void theAmesTableToPredictionsInAFile() {
        SKIP_WITHOUT_SAMPLES();
        const User user;
        const Path table = test::sample("tables/ames_housing.csv");
        user.drop(table);
        user.see("1,758 rows to fit");
        QCOMPARE(user.bench().draft().experiment().data.target, "SalePrice");
        user.clickItem("Columns", "Lot Area");
        user.photograph("data");
        user.press(QKeySequence("Ctrl+R"));
        user.see("Latest: epoch 40");
        user.waitForRun();
        user.photograph("ames-train");
        user.openTab("Evaluate");
        user.see("Mean absolute error");
        user.openTab("Predict");
        user.see("Predicted SalePrice");
        user.type("Lot Area", "big");
        user.see("Lot Area must be a number");
        user.type("Lot Area", "9000");
        user.click("Predict a file…");
        user.pick("A table");
        user.answerFileDialog(table);
        user.click("Save as CSV…");
        user.answerFileDialog(user.scratch().path("prices.csv"));
        user.see("Saved 2,930 predictions");
        user.photograph("predict");
        QCOMPARE(readFile(user.scratch().path("prices.csv")),
                 runProcess(test::program("cairn-cli"), {"predict", user.workspace() / "ames_housing", table}).out);
    }

    void aStrangersCheckpointToAFineTune() {
        SKIP_WITHOUT_SAMPLES();
        const User user;
        const Path file = test::sample("checkpoints/mnist_cnn_lightning_adam.ckpt");
        user.drop(test::sample("images/mnist"));
        user.see("images to fit");
        user.photograph("images");
        user.drop(file);
        user.see("standard deviation");
        user.photograph("inspect");
        const Experiment before = user.bench().draft().experiment();
        const auto loadRepaired = [&] {
            user.openTab("Inspect");
            user.click("Load into a network…");
            user.type("Network to load into", "Conv2d(1, 32, 3, padding=1), ReLU, MaxPool2d(2), Conv2d(32, 64, 3, "
                                              "padding=1), ReLU, MaxPool2d(2), Flatten, Linear(?, 10)");
            user.see("6 missing keys");
            user.find("Apply");
            user.photograph("load-mismatch");
            user.click("Apply");
            user.see("All 6 keys match");
            user.see("is shown to be right");
            user.find("Evaluate");
            user.photograph("load");
        };
        loadRepaired();
        user.click("Evaluate");
        user.see("Accuracy, 9");
        auto* confusion = user.find<HeatMap>("Confusion matrix");
        QTest::qWait(50);
        QTest::mouseClick(confusion, Qt::LeftButton, {}, confusion->placeOf(4, 4));
        user.see("4 taken for 4");
        user.photograph("evaluate");
        QVERIFY(!user.bench().draft().startingPoint() && user.bench().draft().experiment() == before);
        loadRepaired();
        user.clickItem("Frozen layers", "0");
        user.click("Fine-tune");
        user.type("Epochs", "1");
        user.click("Train");
        user.see("Latest: epoch 1");
        user.waitForRun();
        const RunCheckpoint tuned = loadRunCheckpoint(user.workspace() / "mnist/latest.pt");
        QVERIFY(tuned.state.validation.accuracy > 0.97);
        QVERIFY(tuned.state.trainer.model[0] == (NamedArray{"0.weight", openWeights(file).tensors()[0].array}));
        user.click("Start from random weights");
        user.see("Frozen at random values: 0");
        user.click("Use its settings");
        user.see("Starts from the weights in mnist_cnn_lightning_adam.ckpt");
        user.click("Train");
        user.see("mnist-2\nfinished");
        QVERIFY(loadRunCheckpoint(user.workspace() / "mnist-2/latest.pt").state.trainer.model ==
                tuned.state.trainer.model);
    }

    void aKilledRunIsResumedAndVerified() {
        User user;
        const Path run = user.workspace() / "cnn";
        const Path experiment = user.scratch().write(
            "cnn.toml", "network = 'Conv2d(?, 16, 3), ReLU, MaxPool2d(3), Dropout, Flatten, Linear(?, ?)'\n"
                        "[data]\nsource = 'builtin:shapes'\n[train]\nepochs = 30\nthreads = 1\n");
        QProcess victim;
        victim.start(qs(test::program("cairn")),
                     {qs(experiment), "--train", "--out", qs(run), "--workspace", qs(user.workspace())});
        user.waitUntil([&] { return std::filesystem::exists(run / "latest.pt"); }, "a checkpoint");
        victim.kill();
        victim.waitForFinished();
        user.restart();
        user.see("cnn was interrupted at epoch");
        user.photograph("interrupted");
        user.click("Resume it");
        user.see("Latest: epoch 30");
        user.click("Verify");
        user.see("dentical");
        user.choose("What to plot", "Accuracy");
        user.photograph("verified");
        user.click("Best against latest");
        user.openTab("Behaviour");
        user.photograph("compare-classes");
    }

    void aSweepToItsWinnerInPython() {
        const User user;
        user.see("18 inputs");
        user.type("Batch size", "64");
        user.type("Epochs", "60");
        user.press(QKeySequence("Ctrl+Shift+R"));
        user.photograph("sweep-dialog");
        user.click("Start");
        user.see("9 of 9 runs done");
        user.photograph("sweep");
        user.clickItem("Runs", "000");
        user.clickItem("Runs", "003", Qt::ControlModifier);
        user.clickItem("Runs", "006", Qt::ControlModifier);
        user.see("Adam(lr=1e-4)");
        user.find<QSlider>("Smoothing")->setValue(30);
        user.photograph("overlay");
        user.clickItem("Runs", "sweep");
        user.click("Open its best run");
        user.see("train.optimizer=Adam(lr=1e-");
        user.click("Best against latest");
        user.see("Scored on the same 575");
        user.photograph("compare");
        user.openTab("Behaviour");
        user.photograph("compare-behaviour");
        user.openTab("From A to B");
        user.waitUntil([&] { return !user.find<Plot>("Loss from A to B")->chart().series.empty(); }, "the line");
        user.photograph("compare-line");
        QTest::keyClick(user.find<QSlider>("Epoch of B"), Qt::Key_Home);
        const double first = readMetrics(user.bench().pages()->currentRun() / "metrics.csv")[0].validation.loss;
        user.see("against " + scoreText(first));
        user.openTab("Evaluate");
        user.see("Mean absolute error");
        user.photograph("evaluate-table");

        user.choose("Export", "Python scripts");
        user.answerFileDialog(user.scratch().path("python"));
        user.see("Wrote model.py");
        VERIFY_CONTAINS(test::runPython(user.scratch().path("python/train.py"), {}), "\n60,");
    }

    void lessonsTwoAndEight() {
        const User user;
        user.openTab("Lessons");
        user.choose("Lesson", "Latest overwrites best");
        user.click("One of the first 500");
        user.see("✓ You said");
        user.see("worse</b>");
        user.photograph("lesson");
        user.choose("Lesson", "What a resume needs");
        user.click("Present");
        QVERIFY(!user.bench().pages()->tabBar()->isVisible());
        user.press(Qt::Key_Right);
        user.see("is the unbroken run");
        user.click("Restore the shuffle generator");
        user.see("The runs part ways");
        user.press(Qt::Key_Right);
        user.see("2 of 3: Momentum");
        user.press(Qt::Key_Escape);
        user.click("Open in workbench");
        QCOMPARE(user.bench().draft().experiment().recipe.optimizer, "SGD(lr=0.05)");
    }
};

CAIRN_TEST_SUITE(widgets_journeys_test, JourneysTest, QApplication)
#include "journeys_test.moc"
