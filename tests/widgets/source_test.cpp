#include "core/analysis/loading/known_presets.h"
#include "core/checkpoint/writer.h"
#include "core/experiment/network_file.h"
#include "core/train/inference.h"
#include "tests/widgets/user.h"
#include "widgets/base/strings.h"
#include "widgets/experiment/network_text.h"

#include <QClipboard>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QListView>
#include <QPushButton>
#include <QTextBlock>

using namespace cairn;
using test::User;

namespace {

constexpr const char* model = R"(import torch
from torch import nn


class Block(nn.Module):
    """Adds what it learns
    to its input."""

    def __init__(self, width):
        super().__init__()
        self.fc = nn.Linear(width, width)
        self.drop = nn.Dropout(0.1)

    def forward(self, x):
        return x + self.drop(self.fc(x).relu())


class Net(nn.Module):
    def __init__(self, hidden=16):
        super().__init__()
        self.first = nn.Linear(18, hidden)
        self.block = Block(hidden)
        self.last = nn.Linear(hidden, 1)

    def forward(self, x):
        return self.last(self.block(self.first(x)))
)";

constexpr const char* twoNetworks = R"(from torch import nn

class Small(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(18, 1)
    def forward(self, x):
        return self.fc(x)

class Attentive(nn.Module):
    def __init__(self, heads):
        super().__init__()
        self.mix = nn.MultiheadAttention(6, heads, batch_first=True)
        self.fc = nn.Linear(18, 1)
    def forward(self, x):
        x = x.view(-1, 3, 6)
        return self.fc(self.mix(x, x, x)[0].flatten(1))
)";

Path saveWeights(const User& user, const Network& network, const std::string& prefix = {}) {
    StateDict weights = initialWeights(network, 1);
    for (NamedArray& tensor : weights)
        tensor.name.insert(0, prefix);
    saveCheckpoint(user.scratch().path("weights.pt"), Value::stateDict(weights));
    return user.scratch().path("weights.pt");
}

QString lineAtCursor(const User& user, const QString& editor) {
    return user.find<NetworkText>(editor)->textCursor().block().text().trimmed();
}

void paste(const User& user, const QString& editor, const QString& text) {
    QApplication::clipboard()->setText(text);
    QTest::keyClick(user.find<NetworkText>(editor), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(user.find<NetworkText>(editor), Qt::Key_V, Qt::ControlModifier);
}

} // namespace

class SourceTest : public QObject {
    Q_OBJECT

private slots:
    void drawsTrainsAndSavesADroppedFile() {
        const User user;
        const Path file = user.scratch().write("model.py", model);
        user.drop(file);
        user.see("[18] → [1]    593 parameters");
        QCOMPARE(user.find<NetworkText>("Network")->toPlainText(), "model.py");
        for (const QPushButton* button : user.window().findChildren<QPushButton*>())
            QVERIFY(button->text() != "Add layer" || !button->isEnabled());
        user.clickItem("Modules", "drop");
        user.see("block.drop · model.py, line 12");
        QCOMPARE(lineAtCursor(user, "Network text"), "self.drop = nn.Dropout(0.1)");
        user.clickItem("Modules", "add");
        VERIFY_CONTAINS(user.find<QListView>("Modules")
                            ->currentIndex()
                            .data(Qt::AccessibleDescriptionRole)
                            .toString()
                            .toStdString(),
                        "reads first and drop");
        user.photograph("source");

        user.type("Arguments", "hidden=4");
        user.see("101 parameters");
        user.type("Network", "model.py:Net(hidden=2)");
        user.see("47 parameters");
        std::filesystem::remove(file);
        user.bench().saveExperiment(user.scratch().path("saved.toml"));
        QCOMPARE(loadExperiment(user.scratch().path("saved.toml")).network, user.bench().draft().experiment().network);
        user.type("Epochs", "3");
        user.click("Train");
        user.see("Latest: epoch 3");
        user.waitForRun();
        user.photograph("source-train");
        user.openTab("Compare");
        user.see("Scored on the same");
        user.openTab("Evaluate");
        user.see("constant");
        QVERIFY(!user.sees("import torch"));
    }

    void takesATypedNameAPastedClassAndAnExperiment() {
        const User user;
        user.type("Network", qs(user.scratch().path("absent.py")));
        user.see("does not exist");
        user.type("Network", qs(user.scratch().write("model.py", model)) + ":Net(hidden=4)");
        user.see("101 parameters");
        paste(user, "Network", model);
        user.see("593 parameters");
        QVERIFY(!user.find<NetworkText>("Network")->hidesSource());
        user.bench().draft().useData("builtin:shapes");
        user.openTab("Network");
        user.see("It does not take the data");
        user.see("first | ");
        user.drop(user.scratch().write("a.toml", "network = 'model.py:Net(2)'\n[data]\nsource = 'builtin:listings'"));
        user.see("47 parameters");
    }

    void underlinesTheFailingLine() {
        const User user;
        user.openTab("Network");
        paste(user, "Network text", QString(model).replace("return x + ", "return x if x.sum() > 0 else "));
        user.see("model.py, line 15: ");
        QVERIFY(user.find<NetworkText>("Network text")
                    ->extraSelections()
                    .at(0)
                    .cursor.selectedText()
                    .startsWith("return x if"));
        user.photograph("source-fault");
    }

    void asksWhichNetworkAndForAValue() {
        const User user;
        user.drop(user.scratch().write("two.py", twoNetworks));
        user.see("several networks: Small and Attentive");
        user.choose("Network in the source", "Attentive");
        user.see("needs a value for heads");
        QVERIFY(!user.sees("as in two.py"));
        user.photograph("source-question");
        user.type("Needed value", "2 +");
        user.click("Use this value");
        user.see("Cairn cannot read");
        user.type("Needed value", "2");
        user.click("Use this value");
        user.see("187 parameters");
    }

    void foldsAResNet() {
        const User user;
        user.bench().draft().useData("builtin:shapes");
        user.openTab("Network");
        user.see("[3, 32, 32] → [3]");
        user.choose("Presets", "ResNet-50");
        user.see("Reading the source");
        user.see("[3, 32, 32] → [3]    23,514,179 parameters");
        const QAbstractItemModel& rows = *user.find<QListView>("Modules")->model();
        QCOMPARE(rows.rowCount(), 12);
        user.clickItem("Modules", "layer2");
        QCOMPARE(rows.rowCount(), 16);
        for (const char* key : {"Down", "Right"})
            user.press(QKeySequence(key));
        user.see("downsample");
        user.photograph("source-resnet");
        for (const char* key : {"Down", "Left", "Left", "Left", "Return"})
            user.press(QKeySequence(key));
        QCOMPARE(rows.rowCount(), 12);
    }

    void matchesACheckpointThatComesWithItsSource() {
        const User user;
        const Path file = user.scratch().write("model.py", model);
        user.bench().openAll({file, saveWeights(user, Network(withSourceRead(file.string() + ":Net(hidden=24)")))});
        user.see("All 6 keys match");
        user.see("Solved from the checkpoint's shapes: hidden=24");
        user.openTab("Keys");
        user.see("model.py, line 11");
        user.clickItem("Keys", "last.bias  [1]");
        QCOMPARE(lineAtCursor(user, "Network to load into"), "self.last = nn.Linear(hidden, 1)");
        user.photograph("source-load");
        user.clickItem("Frozen layers", "block.fc");
        user.click("Fine-tune");
        user.see("Frozen: block.fc");
        user.see("1,081 parameters");
        user.type("Epochs", "2");
        user.click("Train");
        user.see("Latest: epoch 2");
    }

    void offersTheSourceBesideACheckpointAndAsksForHeads() {
        const User user;
        const Path file = user.scratch().write("two.py", twoNetworks);
        user.scratch().write("plots.py", "import matplotlib\n");
        user.bench().loadStateDict(saveWeights(user, Network(withSourceRead(file.string() + ":Attentive(2)"))));
        user.find("Use two.py");
        QVERIFY(!user.sees("plots.py"));
        user.click("Use two.py");
        user.see("needs a value for heads");
        user.photograph("source-load-question");
        user.type("Needed value", "2");
        QTest::keyClick(user.find("Needed value"), Qt::Key_Return);
        user.see("All 6 keys match");
        user.click("Source…");
        user.answerFileDialog(user.scratch().write("model.py", model));
        user.see("PyTorch would refuse");
        user.drop(file);
        user.see("needs a value for heads");
        user.click("Cancel");
        QVERIFY(user.bench().draft().isDemo());
    }

    void offersAPreset_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Shape>("input");
        QTest::newRow("source") << "ResNet-20 for CIFAR" << Shape{3, 32, 32};
        QTest::newRow("solved") << "LSTM classifier" << Shape{12, 5};
        QTest::newRow("chain") << "Small ResNet" << Shape{3, 32, 32};
    }

    void offersAPreset() {
        QFETCH(const QString, name);
        QFETCH(const Shape, input);
        const User user;
        const std::string& text = std::ranges::find(allPresets(), name.toStdString(), &Preset::name)->network;
        const Path file = saveWeights(user, Network(text, input, 7), "module.");
        user.bench().loadStateDict(file);
        user.see("the preset “" + name);
        user.photograph("source-preset");
        user.click("Use the preset");
        user.click("Apply");
        user.see("keys match");
        user.see("Not checked: activations");
    }

    void overlaysAndSweepsANotebook() {
        const User user;
        const QJsonObject cell{{"cell_type", "code"}, {"source", QJsonArray{model}}};
        user.drop(user.scratch().write("model.ipynb",
                                       QJsonDocument(QJsonObject{{"cells", QJsonArray{cell}}}).toJson().toStdString()));
        user.see("593 parameters");
        user.type("Epochs", "2");
        for (const char* arguments : {"hidden=2", "hidden=4"}) {
            user.openTab("Network");
            user.type("Arguments", arguments);
            user.openTab("Train");
            user.click("Train");
            user.waitForRun();
        }
        user.clickItem("Runs", "listings");
        user.clickItem("Runs", "listings-2", Qt::ControlModifier);
        user.see("model.ipynb:Net(hidden=2)");
        QVERIFY(!user.sees("import torch"));
        user.press(QKeySequence("Ctrl+Shift+R"));
        user.click("Start");
        user.see("9 of 9 runs done");
        QVERIFY(!user.sees("import torch"));
    }

    void staysAliveWhileSourceIsRead() {
        const User user;
        user.openTab("Network");
        user.see("2,561 parameters");
        // Reading this takes a good part of a second.
        const Path file = user.scratch().write(
            "slow.py", QString(model)
                               .replace("self.block = ", "[i for i in range(400_000)]\n        self.block = ")
                               .toStdString() +
                           QString("# A long file.\n").repeated(3000).toStdString());
        QElapsedTimer whole;
        QElapsedTimer sinceTick;
        qint64 longest = 0;
        QTimer ticks;
        connect(&ticks, &QTimer::timeout, this, [&] { longest = std::max(longest, sinceTick.restart()); });
        whole.start();
        sinceTick.start();
        ticks.start(1);
        user.drop(file);
        user.waitUntil([&] { return !user.bench().isReading(); }, "the end of the reading");
        QTest::qWait(50);
        user.see("593 parameters");
        qInfo() << "The longest stall was" << longest << "ms of" << whole.elapsed();
        // A share, and not a time, so that it holds on a slow or busy machine.
        QVERIFY(4 * longest < whole.elapsed());
    }
};

CAIRN_TEST_SUITE(widgets_source_test, SourceTest, QApplication)
#include "source_test.moc"
