#include "core/analysis/threshold.h"

#include "core/base/parse_number.h"
#include "core/run/storage/run_lock.h"

#include <algorithm>

namespace cairn {

Threshold parseThreshold(std::string_view text, const std::vector<std::string>& classes) {
    if (classes.size() != 2)
        throw Error("A threshold is for a choice between two classes, but the model ",
                    classes.empty() ? "predicts a number" : concat("has ", classes.size()), '.');
    const std::size_t equals = text.rfind('=');
    const double probability = parseNumber(text.substr(equals + 1)).value_or(NAN);
    if (equals == std::string_view::npos || !Bounds{0, 1}.holds(probability))
        throw Error("A threshold is a class and a probability from 0 to 1, such as ", classes[1], "=0.2, and not ",
                    inQuotes(text), '.');
    const std::string_view name = text.substr(0, equals);
    const auto found = std::ranges::find(classes, name);
    if (found == classes.end())
        throw Error("The model has no class ", inQuotes(name), ". ", suggestion(name, classes));
    return {found - classes.begin(), probability};
}

std::string describeThreshold(const Threshold& threshold, const std::vector<std::string>& classes) {
    return concat("It says ", inQuotes(classes[threshold.label]), " where that has a probability of ",
                  threshold.probability, " or more.");
}

std::vector<double> classesBy(const Threshold& threshold, std::span<const float> probabilities) {
    std::vector<double> said;
    for (auto at = static_cast<std::size_t>(threshold.label); at < probabilities.size(); at += 2)
        said.push_back(
            static_cast<double>(probabilities[at] >= threshold.probability ? threshold.label : 1 - threshold.label));
    return said;
}

void storeThreshold(const Path& file, const StateDict& weights, const std::optional<Threshold>& threshold) {
    std::optional<RunLock> lock;
    if (const Path run = runAround(file); !run.empty())
        lock.emplace(RunFolder(run));
    const RunCheckpoint held = loadRunCheckpoint(file);
    if (held.state.trainer.model != weights)
        throw Error(file.string(), " now holds other weights than the threshold was chosen for. Evaluate it again.");
    saveRunCheckpoint(file, held.record, held.state, threshold);
}

} // namespace cairn
