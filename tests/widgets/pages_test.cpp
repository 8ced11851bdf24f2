#include "core/checkpoint/writer.h"
#include "core/lesson/lesson.h"
#include "core/train/evaluator.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/lessons/lessons_page.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QProcess>
#include <QPushButton>
#include <QSignalSpy>

using namespace cairn;
using test::User;

class PagesTest : public QObject {
    Q_OBJECT

    static Path trainInTerminal(const User& user, const std::string& name) {
        runProcess(test::program("cairn-cli"), {"train", test::sourceFile("data/listings.toml"), "--epochs", "150",
                                                "--out", user.workspace() / name});
        return user.workspace() / name;
    }

private slots:
    void editsColumns() {
        const User user;
        std::string table = "<b>zip</b>,size,tax,price\n";
        for (int row = 0; row < 200; ++row)
            table += concat(1000 + row % 4, ',', row * 7 % 31, ',', (row * 13 % 97) / 10.0, ',', 100 * (row * 13 % 97),
                            '\n');
        user.drop(user.scratch().write("homes.csv", table));
        user.see("3 inputs → a number");
        user.see("tax: ");
        user.clickItem("Columns", "<b>zip</b>");
        user.choose("Read this column as", "category");
        user.see("6 inputs");
        user.clickItem("Columns", "tax");
        user.click("Leave out");
        user.see("5 inputs");
        user.clickItem("Columns", "<b>zip</b>");
        user.click("Predict this");
        user.see("2 inputs → 4 classes");
        for (const QLabel* label : user.window().findChildren<QLabel*>())
            QVERIFY(!label->text().contains("<b>zip") || label->textFormat() == Qt::PlainText);
    }

    void editsTheNetwork() {
        const User user;
        const auto text = [&] { return user.bench().draft().experiment().network; };
        user.openTab("Network");
        user.see("2,561 parameters");
        user.clickItem("Layers", "ReLU");
        user.choose("Add layer", "BatchNorm1d");
        user.click("Up");
        QCOMPARE(text(), "Linear(?, 128)\nBatchNorm1d(?)\nReLU\nLinear(?, ?)");
        user.see("2,817 parameters, and 257 values in buffers");
        user.click("Remove");
        QCOMPARE(text(), "Linear(?, 128)\nReLU\nLinear(?, ?)");
        user.choose("Data source", "builtin:shapes");
        user.see("[3, 32, 32] → [3]");
        user.choose("Presets", "Small ResNet");
        user.photograph("network");
        user.choose("Presets", "784-256-10");
        user.see("cannot be built");
        QCOMPARE(user.find<QListWidget>("Layers")->count(), 2);
        user.photograph("network-fault");
    }

    void explainsLoads() {
        const User user;
        saveCheckpoint(user.scratch().path("bare.pt"),
                       Value::stateDict(openWeights(trainInTerminal(user, "run")).tensors()));
        user.press(QKeySequence("Ctrl+L"));
        user.answerFileDialog(user.scratch().path("bare.pt"));
        user.see("All 4 keys match");
        user.type("Network to load into", "Linear(?, 256), ReLU, Linear(?, ?)");
        user.see("3 size mismatches");
        user.click("Copy PyTorch's error");
        QVERIFY(QApplication::clipboard()->text().contains("size mismatch for 0.weight"));
        user.click("Apply");
        user.see("All 4 keys match");
        user.type("Network to load into", "Linear(?, 128), Tanh, Linear(?, ?)");
        user.see("something is wrong");
        user.photograph("load-tanh");
        user.type("Network to load into", "Linear(?, 128), ReLU, Dropout, Linear(?, ?)");
        user.see("3.weight");
        user.click("Load only what fits");
        user.see("These stay at random values: 3.weight and 3.bias");
        user.click("Apply");
        user.click("Save repaired…");
        user.answerFileDialog(user.scratch().path("repaired.pt"));
        user.see("Saved as");
        QCOMPARE(openWeights(user.scratch().path("repaired.pt")).tensors()[2].name, "3.weight");
        user.click("Cancel");
        QVERIFY(user.bench().draft().isDemo() && !user.bench().draft().startingPoint());
    }

    void resumesAForeignRunAfterAsking() {
        const User user;
        const Value own = openCheckpoint(trainInTerminal(user, "run") / "latest.pt").root;
        saveCheckpoint(user.scratch().path("python.pt"),
                       Value::dict({{"epoch", 150}, {"model", own.at("model")}, {"optimizer", own.at("optimizer")}}));
        user.type("Epochs", "160");
        user.bench().loadStateDict(user.scratch().path("python.pt"));
        user.click("Resume its run");
        user.click("It counts from 1");
        user.see("Latest: epoch 160");
        user.see("absent");
        user.photograph("python-resume");
    }

    void inspectsAndSearches() {
        const User user;
        user.drop(test::sourceFile("resources/lessons/files/whole_model.pt"));
        user.see("torch.load would refuse");
        user.type("Search", "bias");
        user.clickItem("Contents", "fc.bias");
        user.see("2 values of float32");
        saveCheckpoint(user.scratch().path("odd.pt"), Value::dict({{"weight", Array::ofFloats({2, 2}, {1, NAN, 3, 4})},
                                                                   {"val_losses", Value::list({0.5, 0.3, 0.4})}}));
        user.drop(user.scratch().path("odd.pt"));
        user.see("The whole file");
        QCOMPARE(user.find<Plot>("Values")->chart().series.at(0).trace->y, (std::vector{0.5, 0.3, 0.4}));
        user.clickItem("Contents", "weight");
        user.see("1 NaN");
        user.drop(user.scratch().write("half.pt", readFile(user.scratch().path("odd.pt")).substr(0, 300)));
        user.see("incomplete");
    }

    void keepsTheTestRowsSealed() {
        const User user;
        const Path run = trainInTerminal(user, "run");
        user.clickItem("Runs", "run");
        user.openTab("Evaluate");
        user.see("Mean absolute error");
        user.choose("Rows to score", "Test rows");
        user.click("Cancel");
        QVERIFY(!std::filesystem::exists(run / "test_looks.csv"));
        user.choose("Rows to score", "Test rows");
        user.click("Score the test rows");
        user.see("first look");
        QVERIFY(std::filesystem::exists(run / "test_looks.csv"));
    }

    void followsAndTidiesTheLibrary() {
        const User user;
        const Path damaged = trainInTerminal(user, "damaged");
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
        trainInTerminal(user, "first");
        user.clickItem("Runs", "first");
        user.openTab("Network");
        trainInTerminal(user, "second");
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

    void givesEveryLesson() {
        const User user;
        LessonsPage& page = user.bench().pages()->goLessons();
        const QSignalSpy performed(&page, &LessonsPage::stepPerformed);
        for (const Lesson& lesson : builtinLessons()) {
            for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
                user.see(qs(lesson.steps[step].title));
                const qsizetype before = performed.size();
                user.press(Qt::Key_Right);
                user.waitUntil([&] { return performed.size() > before; }, "the outcome");
                QVERIFY(!user.find<QLabel>("Finding")->text().contains('{'));
                user.photograph(qs(concat("lesson-", lesson.name, '-', step + 1)));
                user.press(Qt::Key_Right);
            }
        }
        user.drop(user.scratch().write("mine.toml", "title = 'Mine'\n[[step]]\ntitel = 'x'\n"));
        user.see("mine.toml, line 3");
    }

    void fitsASmallScreen() {
        const User user;
        user.drop(trainInTerminal(
            user, "a run with a very long name, such as people do give to the runs that they care about"));
        user.see("finished");
        for (int tab = 0; tab < user.bench().pages()->count(); ++tab) {
            user.press(QKeySequence(QString("Ctrl+%1").arg(tab + 1)));
            QCOMPARE(user.bench().pages()->currentIndex(), tab);
            QTest::qWait(300);
            QVERIFY2(QRect(0, 0, 1280, 690).contains(QRect({}, user.window().minimumSizeHint())),
                     qPrintable(user.bench().pages()->tabText(tab)));
        }
    }
};

CAIRN_TEST_SUITE(widgets_pages_test, PagesTest, QApplication)
#include "pages_test.moc"
