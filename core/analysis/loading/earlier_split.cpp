#include "core/analysis/loading/earlier_split.h"

#include "core/data/splitting/copies.h"
#include "core/run/run_data.h"

namespace cairn {
namespace {

std::shared_ptr<const Dataset> dataIfAtHand(RunRecord& record, const Path& place, const Progress& progress) {
    try {
        return loadRunData(record, place, progress);
    } catch (const Error&) {
        return nullptr;
    }
}

bool isOnSameData(RunRecord earlier, const DataSpec& spec, const Progress& progress) {
    const DataSpec& then = earlier.experiment.data;
    if (!spec.target.empty() && spec.target != then.target)
        return false;
    return spec.source == then.source || spec.source == earlier.dataAsFound.source ||
           (!isBuiltin(spec.source) && !isBuiltin(then.source) && dataIfAtHand(earlier, spec.source, progress));
}

} // namespace

Experiment withSplitOf(const RunRecord& earlier, Experiment experiment, std::vector<std::string>& notes,
                       const Progress& progress) {
    DataSpec& spec = experiment.data;
    const DataSpec& then = earlier.experiment.data;
    if (!isOnSameData(earlier, spec, progress))
        return experiment;
    takeReading(spec, then);
    if (spec.split == DataSpec().split)
        spec.split = then.split;
    if (spec.splitBy == SplitRule() && (then.splitBy.kind != SplitRule::Kind::Class || spec.task != Task::Regression))
        spec.splitBy = then.splitBy;
    spec.copiesTogether = spec.copiesTogether ? spec.copiesTogether : then.copiesTogether;
    spec.splitSeed = spec.splitSeed ? spec.splitSeed : then.splitSeed;
    if (spec.splitSeed == then.splitSeed && experiment.seed != earlier.experiment.seed && spec.validation.empty())
        notes.emplace_back("The checkpoint's own split is kept under the new seed, since scoring rows that it was "
                           "fitted on flatters it.");
    return experiment;
}

std::string fittedRowsCaveat(RunRecord earlier, const Dataset& data, const Progress& progress) {
    if (earlier.fingerprint == data.fingerprint)
        return earlier.origin.caveat;
    if (earlier.preprocessing.target != data.preprocessing.target)
        return {};
    const bool hasSameName = Path(earlier.experiment.data.source).filename() == Path(data.spec.source).filename();
    std::shared_ptr<const Dataset> then = dataIfAtHand(earlier, {}, progress);
    if (!then && !isBuiltin(data.spec.source))
        then = dataIfAtHand(earlier, data.spec.source, progress);
    if (!then || then->preprocessing.columns != data.preprocessing.columns ||
        then->preprocessing.arrays != data.preprocessing.arrays)
        return hasSameName && data.spec.validation.empty()
                   ? "The weights come from another version of this data. They may have been fitted on some of these "
                     "validation and test rows, which flatters the scores."
                   : "";
    const Samples& fitted = then->of(Split::Fit);
    const Samples& heldOut = then->of(Split::Validation);
    const double byChance = static_cast<double>(countSharedRows(fitted, heldOut)) / static_cast<double>(heldOut.rows);
    std::vector<std::string> parts;
    for (const Split split : {Split::Validation, Split::Test}) {
        const Samples& scored = data.of(split);
        if (const std::int64_t shared = countSharedRows(fitted, scored);
            static_cast<double>(shared) > 1.5 * byChance * static_cast<double>(scored.rows))
            parts.push_back(
                concat(formatCount(shared), " of the ", counted(scored.rows, concat(splitName(split), " row"))));
    }
    return parts.empty() ? earlier.origin.caveat
                         : concat("The weights were fitted on ", listed(parts), ", which flatters the scores.");
}

} // namespace cairn
