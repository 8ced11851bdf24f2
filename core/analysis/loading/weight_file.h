#pragma once

#include "core/checkpoint/convert.h"
#include "core/matching/repair.h"
#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// One set of weights in a checkpoint, with whatever the file says about them.
struct WeightFile {
    Checkpoint checkpoint;
    WeightSet set;
    /// For Cairn's own files.
    std::optional<RunCheckpoint> own;

    const StateDict& tensors() const { return set.tensors; }
    /// The state dict's `_metadata`, or None.
    Value metadata() const;
    /// The very network, for Cairn's own files and for whole pickled Sequentials.
    std::optional<std::string> storedNetwork() const;
    /// The same with a repair made.
    WeightFile repaired(const Repair& repair) const;
};

/// A run stands for its best.pt. `location` picks one of several sets of weights.
WeightFile openWeights(const Path& runOrFile, const std::optional<std::string>& location = {});
WeightFile weightsIn(Checkpoint checkpoint, const std::optional<std::string>& location = {});

/// The file after those repairs that rename or leave out keys, up to the first that needs another network.
WeightFile withKeyRepairs(WeightFile file, const std::vector<Repair>& repairs);
/// Saves the bare state dict, as safetensors if the name says so. It overwrites neither its source nor a run.
void saveWeightsOf(const WeightFile& file, const Path& out, Keep keep = Keep::Everything);

struct ProposedNetwork {
    std::string text;
    /// Otherwise its guesses are marked in the text.
    bool exact = false;
};

/// Throws an Error that says why, if there is nothing to propose.
ProposedNetwork proposeNetwork(const WeightFile& file, const Shape& input = {});

} // namespace cairn
