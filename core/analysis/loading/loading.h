#pragma once

#include "core/analysis/loading/weight_file.h"

namespace cairn {

/// What the user has explicitly allowed a load to do.
struct LoadOptions {
    std::optional<std::string> location;
    /// Make the repairs that rename, compute or leave out tensors.
    bool repair = false;
    /// Load what fits, and leave the rest at its initial values.
    bool partial = false;
};

struct LoadedWeights {
    /// Every tensor of the network.
    StateDict state;
    /// The keys that the file did not fill.
    std::vector<std::string> untouched;
    /// Each repair made, and what is unusual about the file.
    std::vector<std::string> notes;

    /// With what stays at its initial values.
    std::vector<std::string> allNotes() const;
};

/// The network's sizes must all be known. Throws an Error, with the way out, unless the file fits as `options` allow.
LoadedWeights loadInto(const WeightFile& file, const Network& network, std::int64_t seed, const LoadOptions& options);
/// The same, but empty in place of that Error.
std::optional<LoadedWeights> loadIfItFits(WeightFile file, const Network& network, std::int64_t seed,
                                          const LoadOptions& options);

} // namespace cairn
