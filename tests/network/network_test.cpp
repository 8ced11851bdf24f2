#include "core/matching/guess.h"
#include "core/matching/match.h"
#include "core/network/notation/presets.h"
#include "core/train/inference.h"
#include "tests/support/fixtures.h"

#include <random>

using namespace cairn;

class NetworkTest : public QObject {
    Q_OBJECT

    static std::string keysOf(const Network& network) {
        std::vector<std::string> keys;
        keys.reserve(network.entries().size());
        for (const Entry& entry : network.entries())
            keys.push_back(entry.key);
        return joined(keys, " ");
    }

private slots:
    void keysArePyTorchs() {
        QCOMPARE(keysOf(Network("Linear(?, 128), ReLU, Dropout(0.5), Linear(?, ?)", {18}, 1)),
                 "0.weight 0.bias 3.weight 3.bias");
        QCOMPARE(keysOf(Network("layers: Sequential(Linear(18, 32), ReLU, Linear(32, 1, bias=False))")),
                 "layers.0.weight layers.0.bias layers.2.weight");
        QCOMPARE(Network("Flatten, fc1: Linear(784, 256), ReLU, fc2: Linear(256, 10)").count(Entry::Role::Parameter),
                 203'530);
    }

    void resNet18HasTorchvisionsKeys() {
        const Network network(networkPresets().back().network, {3, 224, 224}, 1000);
        QCOMPARE(network.count(Entry::Role::Parameter), 11'689'512);
        QCOMPARE(network.entries().size(), 122);
        VERIFY_CONTAINS(keysOf(network),
                        "layer2.0.bn2.num_batches_tracked layer2.0.downsample.0.weight layer2.0.downsample.1.weight");
    }

    void everyPresetSurvivesItsOwnTextAndIsGuessedFromItsWeights() {
        for (const Preset& preset : networkPresets()) {
            const Shape input = preset.forImages ? Shape{1, 28, 28} : Shape{18};
            const Network network(preset.network, input, 10);
            QCOMPARE(Network(network.text(), input).text(), network.text());
            if (preset.network.find("Residual") != std::string::npos)
                continue;
            const StateDict weights = initialWeights(network, 1);
            QVERIFY2(matchKeys(weights, Network(guessNetworks(weights, input)[0].text, input)).matches(),
                     preset.name.c_str());
        }
    }

    void readsAPrintedModel() {
        const Network network("Net(\n  (conv1): Conv2d(1, 8, kernel_size=(3, 3), stride=(1, 1))\n  (head): "
                              "Sequential(\n    (0): Flatten(start_dim=1, end_dim=-1)\n"
                              "    (1): Linear(in_features=32, out_features=2, bias=True)\n  )\n)");
        QCOMPARE(keysOf(network), "conv1.weight conv1.bias head.1.weight head.1.bias");
        VERIFY_CONTAINS(joined(network.notes()), "forward");
    }

    void mangledTextIsAnErrorAndNothingWorse() {
        std::mt19937 engine(2); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        const std::string letters = "(),:?=-0123456789.'\n e";
        int refused = 0;
        for (int attempt = 0; attempt < 3000; ++attempt) {
            std::string text = networkPresets()[attempt % 9].network;
            for (int edit = 0; edit < 2; ++edit)
                text.replace(engine() % text.size(), engine() % 2, engine() % 12 == 0 ? 19 : 1,
                             letters[engine() % letters.size()]);
            refused += test::errorOf([&] { Network(text, {1, 28, 28}, 10).text(); }) != "(no error)";
        }
        QVERIFY(refused > 1000 && refused < 3000);
        VERIFY_FAILS_WITH(Network(joined(std::vector<std::string>(5000, "Sequential"), "(")).text(),
                          "at most 32 levels");
    }
};

CAIRN_TEST_SUITE(network_network_test, NetworkTest, QCoreApplication)
#include "network_test.moc"
