#include "core/analysis/loading/weight_file.h"

#include "core/analysis/loading/known_presets.h"
#include "core/analysis/loading/pickled_network.h"
#include "core/analysis/loading/source_solving.h"
#include "core/checkpoint/tree.h"
#include "core/matching/folding.h"
#include "core/matching/guess.h"
#include "core/run/storage/expendable.h"
#include "core/run/storage/stored_run.h"

namespace cairn {

Value WeightFile::metadata() const {
    const Dict* dict = set.source.getIf<Dict>();
    const Value* found = dict ? dict->attributes.find("_metadata") : nullptr;
    return found ? *found : Value();
}

std::optional<std::string> WeightFile::storedNetwork() const {
    return own ? objectiveOf(own->record).network.text() : pickledNetwork(set.source);
}

WeightFile WeightFile::repaired(const Repair& repair) const {
    WeightFile copy = *this;
    copy.set.tensors = applyRepair(set.tensors, repair);
    if (!isModule(set.source) && !repair.renames.empty())
        copy.set.source = {};
    return copy;
}

WeightFile openWeights(const Path& runOrFile, const std::optional<std::string>& location) {
    return weightsIn(openCheckpoint(checkpointFile(runOrFile)), location);
}

WeightFile weightsIn(Checkpoint checkpoint, const std::optional<std::string>& location) {
    WeightFile file{std::move(checkpoint)};
    if (isRunCheckpoint(file.checkpoint))
        file.own = readRunCheckpoint(file.checkpoint);
    file.set = chooseWeights(file.checkpoint, file.own && !location ? "model" : location);
    return file;
}

ProposedNetwork proposeNetwork(const WeightFile& file, const Shape& input) {
    if (std::optional<std::string> stored = file.storedNetwork())
        return {std::move(*stored), true};
    // A plain chain is left to the guess, which marks what it cannot know and fits its layers to the images.
    if (const Preset* const preset = presetFitting(file); preset && isBeyondGuessing(*preset))
        return {solvedNetwork(preset->network, file, false)};
    const std::optional<Repair> folding = foldingRepair(file.tensors());
    return {guessNetworks(folding ? applyRepair(file.tensors(), *folding) : file.tensors(), input)[0].text};
}

WeightFile withKeyRepairs(WeightFile file, const std::vector<Repair>& repairs) {
    for (auto repair = repairs.begin(); repair != repairs.end() && repair->network.empty(); ++repair)
        file = file.repaired(*repair);
    return file;
}

void saveWeightsOf(const WeightFile& file, const Path& out, Keep keep) {
    requireExpendable(out, {file.checkpoint.path});
    verifyChecksums(file.checkpoint);
    convertWeights(out, file.set, keep);
}

} // namespace cairn
