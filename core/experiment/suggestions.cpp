#include "core/experiment/suggestions.h"

#include "core/data/arrays/array_file.h"
#include "core/data/images/read_images.h"
#include "core/data/profile.h"
#include "core/experiment/toml.h"
#include "core/network/notation/presets.h"

#include <algorithm>

namespace cairn {
namespace {

bool namesImages(const std::string& source) {
    return source == "builtin:shapes" || (!isBuiltin(source) && holdsImages(source));
}

Experiment startingExperiment(bool forImages) {
    Experiment experiment{.network = std::ranges::find(networkPresets(), forImages, &Preset::forImages)->network};
    if (forImages)
        experiment.epochs = 10;
    return experiment;
}

/// The rows of an array may have any shape, which a preset for tables takes only once they are flat.
std::string networkForArrays(const std::string& network) {
    const auto preset = std::ranges::find(networkPresets(), network, &Preset::network);
    return preset == networkPresets().end() || preset->forImages ? network : "Flatten\n" + network;
}

} // namespace

Experiment withNewData(Experiment experiment, const std::string& source) {
    if (const bool images = namesImages(source); images != namesImages(experiment.data.source))
        experiment = startingExperiment(images);
    if (hasArrayName(source))
        experiment.network = networkForArrays(experiment.network);
    experiment.data = {};
    applyOverrides(experiment, {"data.source=" + formatTomlValue(source)});
    experiment.recipe.loss.clear();
    experiment.recipe.threads = 0;
    experiment.monitor = Monitor::Loss;
    return experiment;
}

Experiment withNewTarget(Experiment experiment, const std::string& column) {
    DataSpec& data = experiment.data;
    data.target = column;
    data.task.reset();
    std::erase(data.ignore, column);
    if (data.splitBy.kind == SplitRule::Kind::Class || data.splitBy.column == column)
        data.splitBy = {};
    data.copiesTogether.reset();
    experiment.recipe.loss.clear();
    return experiment;
}

std::string suggestTarget(const DataSpec& spec, const Source& source) {
    if (source.main.arrays)
        return targetIn(source.main, spec);
    const bool needsOne = spec.target.empty() && source.main.table && !isBuiltin(spec.source);
    return needsOne ? likelyTarget(*source.main.table) : spec.target;
}

} // namespace cairn
