#include "core/run/run_data.h"
#include "core/run/training/launch.h"
#include "core/run/training/verify.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QPushButton>

#include <random>

using namespace cairn;
using test::User;

class TrainPageTest : public QObject {
    Q_OBJECT

    static bool verifies(const Path& run) {
        Replayer replayer(openRun(run));
        return verifyRun(replayer).identical;
    }

    static void clickEpoch(const User& user, double epoch) {
        QTest::qWait(100);
        auto* plot = user.find<Plot>("Training curves");
        QTest::mouseClick(plot->childAt(50, 50), Qt::LeftButton, {}, {plot->placeOf(epoch, 0).x(), plot->height() / 2});
    }

private slots:
    void stepsPausesChangesRateAndResumes() {
        const User user;
        user.type("Patience", "900");
        user.choose("Pace", "100 epochs");
        user.click("Step");
        user.see("paused  ·  epoch 1 of 2,000  ·  patience 900 of 900 left");
        user.click("Step");
        user.see("paused  ·  epoch 2 of");
        user.click("Change rate…");
        user.type("Learning rate", "0.05");
        user.click("Change");
        user.click("Continue");
        user.see("training");
        user.waitUntil([&] { return user.bench().training().view().epoch > 10; }, "more epochs");
        user.click("Pause");
        user.see("paused");
        user.click("Stop");
        user.choose("Pace", "Full speed");
        user.click("Resume");
        user.see("stopped early");
        const Path run = user.workspace() / "listings";
        const History history = readMetrics(run / "metrics.csv");
        QCOMPARE(history[1].learningRate, 0.1);
        QCOMPARE(history[2].learningRate, 0.05);
        QCOMPARE(user.find<Plot>("Training curves")->chart().marks[0].text, "rate 0.05");
        QVERIFY(verifies(run));
    }

    void closingSavesTheRun() {
        User user;
        user.type("Epochs", "100000000");
        user.click("Train");
        user.waitUntil([&] { return user.bench().training().view().epoch > 3; }, "some epochs");
        const std::int64_t seen = user.bench().training().view().epoch;
        user.restart();
        QVERIFY(openRun(user.workspace() / "listings").latest.epoch() >= seen);
        user.see("listings was interrupted");
    }

    void anyEpochIsSavedOrBranchedFrom() {
        const User user;
        user.type("Batch size", "64");
        user.type("Epochs", "30");
        user.click("Train");
        user.see("finished");
        clickEpoch(user, 12);
        user.click("Save…");
        user.answerFileDialog(user.scratch().path("twelve.pt"));
        user.see("Saved epoch 12");
        QCOMPARE(loadRunCheckpoint(user.scratch().path("twelve.pt")).state.validation.loss,
                 readMetrics(user.workspace() / "listings/metrics.csv")[11].validation.loss);
        user.click("Branch…");
        user.type("Optimizer", "SDG(lr=0.01)");
        user.click("Branch");
        user.see("Did you mean 'SGD'");
        user.type("Optimizer", "SGD(lr=0.01)");
        user.press(Qt::Key_Return);
        user.see("listings-from-12\nfinished");
        QCOMPARE(user.find<Plot>("Training curves")->chart().series[0].name, "listings");
        user.waitUntil(
            [&] { return user.bench().library().indexOf(user.workspace() / "listings-from-12").parent().isValid(); },
            "the branch under its parent");
        user.photograph("branch");
        clickEpoch(user, 5);
        clickEpoch(user, 20);
        user.click("Compare with 5");
        user.see("listings-from-12, epoch 20");
        user.see("has the better loss");
    }

    void aSlowCheckoutIsCancelled() {
        const User user;
        Experiment slow{.network = "Conv2d(?, 32, 3), ReLU, MaxPool2d(6), Flatten, Linear(?, ?)",
                        .data = {.source = "builtin:shapes"},
                        .epochs = 100'000,
                        .snapshotMegabytes = 0};
        slow.recipe.optimizer = "SGD(lr=0)";
        // The record of a long run, without the wait.
        const auto data = loadDataset(dataToLoad(slow));
        const Path run = user.workspace() / "slow";
        RunState last = startRun(slow, data, run).run.state();
        last.trainer.epoch = slow.epochs;
        saveRunCheckpoint(run / "latest.pt", openRun(run).record, last);
        user.drop(run);
        user.see("finished");
        clickEpoch(user, 90'000);
        user.click("Save…");
        user.answerFileDialog(user.scratch().path("late.pt"));
        user.see("Rebuilding the epoch");
        user.click("Cancel");
        QVERIFY(!user.sees("Rebuilding the epoch"));
        QVERIFY(!std::filesystem::exists(user.scratch().path("late.pt")));
    }

    void badInputIsExplainedInPlace() {
        const User user;
        user.type("Epochs", "many");
        user.see("must be a whole number");
        user.click("Train");
        QVERIFY(!user.bench().training().isActive());
        user.type("Epochs", "300");
        user.type("Network", "Linear(?, 8), ReLU, Linear(9, 1)");
        user.see("Linear(9, 1): ");
        user.photograph("bad-input");
        user.click("Train");
        user.waitForRun();
        QVERIFY(!std::filesystem::exists(user.workspace()));
        user.press(QKeySequence::Undo);
        user.see("2,561 parameters");
        user.type("Optimizer", "SGD(lr=2)");
        user.click("Train");
        user.see("Training diverged at epoch");
        QCOMPARE(user.find<Plot>("Training curves")->chart().marks[0].text, "diverged");
        user.photograph("diverged");
    }

    void aFailingDiskPausesAndOffersAnotherPlace() {
        const User user;
        user.type("Epochs", "40");
        user.click("Step");
        const Path run = user.workspace() / "listings";
        user.waitUntil([&] { return std::filesystem::exists(run / "latest.pt"); }, "a checkpoint");
        // Unlike permissions, a folder in the way of the temporary file also stops root.
        std::filesystem::create_directories(run / ".latest.pt.part/in-the-way");
        user.click("Continue");
        user.see("Training is paused, and nothing is lost");
        user.photograph("disk");
        QCOMPARE(openRun(run).latest.epoch(), 1);
        user.click("Try again");
        std::filesystem::create_directory(user.scratch().path("spare"));
        user.click("Save elsewhere…");
        user.answerFileDialog(user.scratch().path("spare"));
        user.see("finished");
        QCOMPARE(openRun(user.scratch().path("spare/listings")).latest.epoch(), 40);
        QVERIFY(verifies(user.scratch().path("spare/listings")));
    }

    void movedDataIsLocated() {
        const User user;
        std::filesystem::copy(test::sourceFile("tests/fixtures/format-1/run"), user.scratch().path("run"),
                              std::filesystem::copy_options::recursive);
        user.drop(user.scratch().path("run"));
        user.click("Resume");
        user.click("Resume");
        user.click("Locate…");
        user.pick("A table");
        user.answerFileDialog(test::sourceFile("tests/fixtures/format-1/plants.csv"));
        user.see("Latest: epoch 10");
    }

    void survivesAThousandRandomActions() {
        User user;
        std::mt19937 engine(4); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        const QStringList buttons{"Train", "Train", "Pause",  "Continue",           "Step",
                                  "Stop",  "Stop",  "Resume", "Best against latest"};
        for (int action = 0; action < 1000; ++action) {
            Library& library = user.bench().library();
            const auto choice = static_cast<qsizetype>(engine() % 100);
            if (choice < 2) {
                user.restart();
            } else if (choice < 20 && library.rowCount() > 0) {
                user.bench().open(
                    library.summaryAt(library.index(static_cast<int>(engine() % library.rowCount()), 0))->path);
            } else if (choice < 30) {
                user.bench().pages()->setCurrentIndex(static_cast<int>(engine() % 6));
            } else {
                user.bench().pages()->setCurrentIndex(Pages::Train);
                for (QPushButton* button : user.window().findChildren<QPushButton*>())
                    if (button->isVisible() && button->text() == buttons[choice % buttons.size()])
                        button->click();
            }
            delete QApplication::activeModalWidget();
            QTest::qWait(static_cast<int>(engine() % 6));
        }
        user.restart();
        int runs = 0;
        for (const auto& entry : std::filesystem::directory_iterator(user.workspace())) {
            QVERIFY2(verifies(entry.path()), entry.path().c_str());
            ++runs;
        }
        QVERIFY(runs > 5);
    }
};

CAIRN_TEST_SUITE(widgets_train_page_test, TrainPageTest, QApplication)
#include "train_page_test.moc"
