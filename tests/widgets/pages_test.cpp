#include "core/checkpoint/writer.h"
#include "core/data/arrays/array_file.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/plots/plot.h"
#include "widgets/window/pages.h"

#include <QClipboard>
#include <QLabel>
#include <QListWidget>

using namespace cairn;
using test::User;

class PagesTest : public QObject {
    Q_OBJECT

private slots:
    void editsColumns() {
        const User user;
        std::string table = "<b>zip</b>,size,tax,price\n";
        for (int row = 0; row < 200; ++row)
            table += concat(1000 + row % 4, ',', row * 7 % 31, ',', (row * 13 % 97) / 10.0, ',', 100 * (row * 13 % 97),
                            '\n');
        user.drop(user.scratch().write("homes.csv", table));
        user.see("3 inputs → a number");
        user.see("'tax' gives the target away");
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

    void showsArrays() {
        const User user;
        std::vector<float> readings(200 * 12 * 3);
        for (std::size_t at = 0; at < readings.size(); ++at)
            readings[at] = std::sin(static_cast<float>(at * at % 10007));
        std::vector<std::int32_t> labels(200);
        for (std::size_t row = 0; row < labels.size(); ++row)
            labels[row] = readings[row * 36] > 0;
        const Array ids(DType::Int32, {200}, Bytes::own(labels));
        writeArrays(user.scratch().path("readings.npz"),
                    {{"X", Array::ofFloats({200, 12, 3}, readings)}, {"sensor", ids}, {"y", ids}});
        user.drop(user.scratch().path("readings.npz"));
        user.see("[12, 3], [] → 2 classes");
        user.see("120 rows to fit");
        user.see("[200, 12, 3]");
        user.photograph("arrays");
        user.clickItem("Columns", "sensor");
        user.click("Leave out");
        user.see("[12, 3] → 2 classes");
        user.see("4,994 parameters");
    }

    void guessesTheTargetByWholeWords() {
        const User user;
        user.drop(
            user.scratch().write("calls.csv", "age,poutcome,reply\n30,a,no\n41,b,yes\n52,a,no\n25,b,no\n33,a,yes\n"));
        user.see("rows to fit");
        user.waitForRun();
        QCOMPARE(user.bench().draft().experiment().data.target, "reply");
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
                       Value::stateDict(openWeights(user.trainInTerminal("run")).tensors()));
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
        user.click("Data…");
        user.pick("A table");
        user.answerFileDialog(test::sourceFile("tests/fixtures/format-1/plants.csv"));
        user.see("0.weight  [128, 4]");
        user.click("Cancel");
        QVERIFY(user.bench().draft().isDemo() && !user.bench().draft().startingPoint());
    }

    void aFineTuneStaysWithItsData() {
        const User user;
        const Path file = user.scratch().path("bare.pt");
        saveCheckpoint(file, Value::stateDict(openWeights(user.trainInTerminal("run")).tensors()));
        Draft& draft = user.bench().draft();
        draft.set("network", "Linear(?, 7), Tanh, Linear(?, ?)");
        const std::string own = draft.experiment().network;
        user.bench().loadStateDict(file);
        user.see("bare.pt");
        user.choose("Which network", "Proposed");
        user.find("Fine-tune");
        user.clickItem("Frozen layers", "0");
        user.click("Fine-tune");
        user.see("Starts from the weights in bare.pt");
        draft.useData("builtin:moons");
        QVERIFY(!draft.startingPoint() && draft.experiment().recipe.freeze.empty());
        QCOMPARE(draft.experiment().network, own);
        draft.history().undo();
        QVERIFY(draft.startingPoint() && draft.experiment().network != own);
    }

    void aComparisonFollowsTheForm() {
        const User user;
        const Path run = user.trainInTerminal("run");
        const auto saveBare = [&](const char* name) {
            saveCheckpoint(user.scratch().path(name), Value::stateDict(openWeights(run / name).tensors()));
            return user.scratch().path(name);
        };
        Draft& draft = user.bench().draft();
        draft.set("data.source", "builtin:moons");
        draft.set("data.target", "");
        user.bench().openAll({saveBare("best.pt"), saveBare("latest.pt")});
        user.see("does not fit");
        draft.set("data.source", "builtin:listings");
        draft.set("data.target", "");
        user.see("Scored on the same 575");
        user.see("scaling: each number standardised (measured)");
        draft.set("network", "Linear(?, 7), ReLU, Linear(?, ?)");
        user.see("network: a plain chain");
    }

    void resumesAForeignRunAfterAsking() {
        const User user;
        const Value own = openCheckpoint(user.trainInTerminal("run") / "latest.pt").root;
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

    void takesOneNetworkFromAFileOfTwo() {
        const User user;
        const Value own = openCheckpoint(user.trainInTerminal("run") / "latest.pt").root;
        saveCheckpoint(user.scratch().path("gan.pt"), Value::dict({{"critic", own.at("model")},
                                                                   {"artist", own.at("model")},
                                                                   {"critic_optimizer", own.at("optimizer")},
                                                                   {"artist_optimizer", own.at("optimizer")}}));
        user.bench().loadStateDict(user.scratch().path("gan.pt"));
        user.see("several sets of weights");
        user.choose("Which weights", "critic");
        user.click("Resume its run");
        user.see("holds 2 optimizers");
    }

    void appliesTheScalingThatAFileNeeds() {
        SKIP_WITHOUT_SAMPLES();
        const User user;
        user.drop(test::sample("images/mnist"));
        user.see("images to fit");
        user.bench().draft().set("data.mean", "0.5");
        user.bench().draft().set("data.std", "0.5");
        user.bench().loadStateDict(test::sample("checkpoints/mnist_mlp_zip.pth"));
        user.see("mnist_mlp_zip.pth");
        user.choose("Which network", "Proposed");
        user.see("Switch to that reading (scaling: x/255 alone)");
        user.click("Apply");
        user.click("Evaluate");
        user.see("Accuracy, 9");
    }

    void survivesAScriptWritingOverTheFileOnShow() {
        const User user;
        const Array large = Array::ofFloats({3000, 3000}, std::vector<float>(9'000'000, 1));
        const Path file = user.scratch().path("large.pt");
        saveCheckpoint(file, Value::dict({{"first", large}, {"second", large}, {"step", Array::ofFloats({}, {3})}}));
        user.drop(file);
        user.see("9,000,000 values");
        user.scratch().write("large.pt", "");
        user.clickItem("Contents", "second");
        user.see("has changed on the disk since Cairn opened it");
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
        const Path run = user.trainInTerminal("run");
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
};

CAIRN_TEST_SUITE(widgets_pages_test, PagesTest, QApplication)
#include "pages_test.moc"
