#include "core/base/lists.h"
#include "core/checkpoint/checkpoint.h"
#include "core/network/notation/presets.h"
#include "core/train/inference.h"
#include "tests/support/fixtures.h"

using namespace cairn;

class PresetsTest : public QObject {
    Q_OBJECT
private slots:
    void resNet18GivesPyTorchsOutputs() {
        const test::Scratch scratch;
        test::runPython("network/resnet_oracle.py", {scratch.path("resnet.pt")});
        const Value python = openCheckpoint(scratch.path("resnet.pt")).root;
        const StateDict weights = python.at("model").toStateDict();
        const Array& images = python.at("images").array();
        const Samples samples = Samples::of({images.shape().begin() + 1, images.shape().end()}, images.floats());

        const auto preset = std::ranges::find(networkPresets(), "ResNet-18, with torchvision's keys", &Preset::name);
        QVERIFY(preset != networkPresets().end());
        const Objective objective = makeObjective(preset->network, "", samples.input().rowShape, 10);
        QCOMPARE(mapped(objective.network.entries(), &Entry::key), mapped(weights, &NamedArray::name));

        const std::vector<float> ours = infer(objective, weights, samples, 2).outputs.all();
        const std::vector<float> expected = python.at("outputs").array().floats();
        QCOMPARE(ours.size(), expected.size());
        for (std::size_t i = 0; i < ours.size(); ++i)
            QVERIFY2(std::abs(ours[i] - expected[i]) < 1e-4, concat(ours[i], " for ", expected[i]).c_str());
    }
};

CAIRN_TEST_SUITE(network_presets_test, PresetsTest, QCoreApplication)
#include "presets_test.moc"
