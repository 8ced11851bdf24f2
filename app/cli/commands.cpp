#include "app/cli/commands.h"

#include "core/analysis/threshold.h"
#include "core/experiment/toml.h"

namespace cairn::cli {

ModelOptions Options::modelOptions(const WeightFile& file, std::size_t position) const {
    std::vector<std::string> changes = overrides;
    if (!networks.empty())
        changes.push_back("network=" + formatTomlValue(networks[std::min(position, networks.size() - 1)]));
    if (!experiment.empty())
        return {loadExperiment(experiment, changes), load, data};
    if (changes.empty())
        return {std::nullopt, load, data};
    if (!file.own)
        throw Error(file.checkpoint.path.string(),
                    " records no experiment for --set or --network to change. Name one with --experiment.");
    Experiment changed = file.own->record.experiment;
    applyOverrides(changed, changes);
    return {changed, load, data};
}

Value describeInterpretation(const std::vector<InterpretedPart>& parts) {
    Dict described;
    for (const InterpretedPart& part : parts)
        described.entries.emplace_back(
            part.name, Value::dict({{"certainty", std::string(part.certaintyName())}, {"text", part.text}}));
    return described;
}

void Options::overrideThreshold(LoadedModel& model) const {
    if (!threshold.empty())
        model.threshold =
            threshold == "none" ? std::nullopt : std::optional(parseThreshold(threshold, model.preprocessing.classes));
}

} // namespace cairn::cli
