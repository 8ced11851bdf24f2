#pragma once

#include "core/analysis/loading.h"
#include "core/data/dataset.h"

namespace cairn {

/// The user's data and settings, to try a load on.
struct TrialData {
    Experiment experiment;
    Source source;
};

/// A network, or an image scaling, that suits the file better than the chosen one.
struct BetterFit {
    std::string description;
    /// Each is empty where it stays as it is.
    std::string network;
    std::vector<double> mean;
    std::vector<double> deviation;
};

/// All that Cairn can say about loading a file into a network.
struct LoadReport {
    MatchReport keys;
    std::vector<Repair> repairs;
    /// Signs that this is the wrong network for the file, whatever its keys say.
    std::vector<std::string> warnings;
    /// What was measured, and what could not be checked.
    std::vector<std::string> notes;
    /// On validation rows, with whatever fits loaded. Empty without data.
    std::optional<Score> loaded;
    std::optional<Score> untrained;
    std::optional<BetterFit> better;

    bool isSound() const { return keys.matches() && warnings.empty(); }
    std::string verdict() const;
};

/// Throws a NotationError if the network's text is at fault. `data` may be null.
LoadReport assessLoad(const WeightFile& file, const std::string& network, const TrialData* data,
                      const Progress& progress = {});

/// The data as these weights need it: with their own preprocessing if they have one, and else fitted afresh.
std::shared_ptr<const Dataset> dataFor(const WeightFile& file, const TrialData& data, const Progress& progress = {});

} // namespace cairn
