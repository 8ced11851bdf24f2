#pragma once

#include "core/analysis/interpretation/interpretation.h"

namespace cairn {

/// All that Cairn can say about loading a file into a network.
struct LoadReport {
    /// With Cairn's proposal in place of a request for one.
    std::string network;
    MatchReport keys;
    std::vector<Repair> repairs;
    Diagnosis diagnosis;
    std::vector<std::string> notes;
    /// With whatever fits loaded. Empty without data.
    std::optional<Evidence> evidence;
    std::optional<BetterFit> better;

    /// Nothing speaks against the load.
    bool isSound() const { return keys.matches() && diagnosis.warnings.empty(); }
    bool isShownRight() const { return isSound() && diagnosis.doubts.empty(); }
    std::string verdict() const;
};

/// `network` may ask for a proposal. Throws a NotationError if its text is at fault. `data` may be null.
LoadReport assessLoad(const WeightFile& file, const std::string& network, const GivenData* data,
                      const Progress& progress = {});

} // namespace cairn
