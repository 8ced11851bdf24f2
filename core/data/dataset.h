#pragma once

#include "core/base/samples.h"
#include "core/data/preprocessing.h"
#include "core/data/splitting/split_choice.h"

namespace cairn {

/// Data that is split and ready for a network.
struct Dataset {
    /// With the target, the task and the split filled in.
    DataSpec spec;
    SplitChoice splitChoice;
    Preprocessing preprocessing;
    /// Both by Split: where the rows came from, and what they became.
    std::array<Selection, 3> selections;
    std::array<Samples, 3> samples;
    /// A hash of every input and target, in order. Saving a file again with the same values keeps it.
    std::string fingerprint;
    /// A hash of which rows validate, and of their targets. Scores compare only where it is the same.
    std::string validationFingerprint;
    std::vector<std::string> notes;

    const Samples& of(Split split) const { return samples[static_cast<std::size_t>(split)]; }
    const Selection& selectionOf(Split split) const { return selections[static_cast<std::size_t>(split)]; }
    /// For each row: a number in the target's own units, or a class's index.
    std::vector<double> targetsOf(Split split) const;
    /// Empty for regression.
    std::vector<std::int64_t> rowsOfClasses(Split split) const;
};

/// Fits the preprocessing on the fit rows, unless a stored one is given. `spec` needs its split's seed.
std::shared_ptr<const Dataset> prepareDataset(const Source& source, DataSpec spec,
                                              const Preprocessing* stored = nullptr);
std::shared_ptr<const Dataset> loadDataset(const DataSpec& spec, const Progress& progress = {},
                                           const Preprocessing* stored = nullptr);

} // namespace cairn
