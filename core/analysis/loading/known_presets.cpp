#include "core/analysis/loading/known_presets.h"

#include "core/analysis/loading/source_solving.h"
#include "core/network/python/reading/source.h"

#include <QResource>

#include <algorithm>
#include <array>

namespace cairn {
namespace {

struct SourcePreset {
    const char* name;
    const char* file;
    const char* target;
    /// A key that few other networks have. Only a file with it is worth the time that reading the source takes.
    const char* telltale;
    bool forImages = true;
};

constexpr std::array sourcePresets{
    SourcePreset{"ResNet-34, with torchvision's keys", "resnet.py", "resnet34", "layer3.5.conv2.weight"},
    SourcePreset{"ResNet-50, with torchvision's keys", "resnet.py", "resnet50", "layer3.5.conv3.weight"},
    SourcePreset{"ResNet-20 for CIFAR", "cifar_resnet.py", "ResNet20", "layer3.2.conv2.weight"},
    SourcePreset{"LSTM classifier", "lstm.py", "LSTMClassifier", "lstm.weight_ih_l0", false}};

bool mayFit(const Preset& preset, const StateDict& tensors) {
    const auto* const source = std::ranges::find(sourcePresets, preset.name, &SourcePreset::name);
    return source == sourcePresets.end() ||
           std::ranges::any_of(tensors, [&](const NamedArray& one) { return one.name.ends_with(source->telltale); });
}

/// Without the name that a wrapper such as DataParallel has put before every key.
StateDict unwrapped(StateDict tensors) {
    while (!tensors.empty()) {
        const std::string prefix = tensors[0].name.substr(0, tensors[0].name.find('.') + 1);
        if (prefix.empty() || !std::ranges::all_of(tensors, [&](auto& one) { return one.name.starts_with(prefix); }))
            break;
        for (NamedArray& tensor : tensors)
            tensor.name.erase(0, prefix.size());
    }
    return tensors;
}

} // namespace

const std::vector<Preset>& allPresets() {
    static const std::vector<Preset> presets = [] {
        std::vector<Preset> all = networkPresets();
        for (const SourcePreset& preset : sourcePresets) {
            const python::SourceFile file{
                preset.file, QResource(QString(":/presets/") + preset.file).uncompressedData().toStdString()};
            all.push_back({preset.name, python::sourceText({&file, 1}, preset.target), preset.forImages});
        }
        return all;
    }();
    return presets;
}

const Preset* presetFitting(const WeightFile& file) {
    const StateDict tensors = unwrapped(file.tensors());
    for (const Preset& preset : allPresets()) {
        try {
            if (mayFit(preset, tensors) &&
                matchKeys(tensors, Network(solvedNetwork(preset.network, file, false))).matches())
                return &preset;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): then it is not this one.
        }
    }
    return nullptr;
}

bool isPresetSource(const std::string& network) {
    return std::ranges::any_of(allPresets(), [&](const Preset& preset) {
        return python::isPythonSource(preset.network) &&
               network.ends_with(std::string_view(preset.network).substr(preset.network.find('\n')));
    });
}

bool isBeyondGuessing(const Preset& preset) {
    return python::isPythonSource(preset.network) || preset.network.find("Residual(") != std::string::npos;
}

} // namespace cairn
