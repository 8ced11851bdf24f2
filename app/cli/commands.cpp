#include "app/cli/commands.h"

namespace cairn::cli {

ModelOptions Options::modelOptions(const WeightFile& file) const {
    if (!experiment.empty())
        return {loadExperiment(experiment, overrides), load, data};
    if (overrides.empty())
        return {std::nullopt, load, data};
    if (!file.own)
        throw Error(file.checkpoint.path.string(),
                    " records no experiment for --set to change. Name one with --experiment.");
    Experiment changed = file.own->record.experiment;
    applyOverrides(changed, overrides);
    return {changed, load, data};
}

} // namespace cairn::cli
