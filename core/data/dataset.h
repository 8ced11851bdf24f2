#pragma once

#include "core/base/samples.h"
#include "core/data/preprocessing.h"
#include "core/data/split.h"

namespace cairn {

/// Data that is split and ready for a network.
struct Dataset {
    /// With the target and the task filled in.
    DataSpec spec;
    Preprocessing preprocessing;
    /// Both by Split: where the rows came from, and what they became.
    std::array<Selection, 3> selections;
    std::array<Samples, 3> samples;
    /// A hash of every input and target, in order. Saving a file again with the same values keeps it.
    std::string fingerprint;
    std::vector<std::string> notes;

    const Samples& of(Split split) const { return samples[static_cast<std::size_t>(split)]; }
    const Selection& selectionOf(Split split) const { return selections[static_cast<std::size_t>(split)]; }
};

/// Fits the preprocessing on the fit rows, unless a stored one is given.
std::shared_ptr<const Dataset> prepareDataset(const Source& source, DataSpec spec, std::int64_t seed,
                                              const Preprocessing* stored = nullptr);
std::shared_ptr<const Dataset> loadDataset(const DataSpec& spec, std::int64_t seed, const Progress& progress = {},
                                           const Preprocessing* stored = nullptr);

} // namespace cairn
