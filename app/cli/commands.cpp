#include "app/cli/commands.h"

#include "core/analysis/threshold.h"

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

void Options::overrideThreshold(Model& model) const {
    if (!threshold.empty())
        model.threshold =
            threshold == "none" ? std::nullopt : std::optional(parseThreshold(threshold, model.preprocessing.classes));
}

} // namespace cairn::cli
