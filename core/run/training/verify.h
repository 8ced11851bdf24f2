#pragma once

#include "core/run/training/replay.h"

namespace cairn {

struct Verification {
    bool identical = true;
    /// The stretch that was asked for.
    std::int64_t firstEpoch = 0;
    std::int64_t lastEpoch = 0;
    std::int64_t checkpointsCompared = 0;

    /// The first difference: its epoch, the file that holds it, and the tensor or column.
    std::int64_t epoch = 0;
    std::string file;
    std::string item;

    /// The outcome in a sentence or two.
    std::string summary;
};

/// Trains the run again, and compares each epoch with metrics.csv and with every checkpoint of that epoch.
/// By default it goes from the run's seed, or its first state, to its latest epoch.
Verification verifyRun(Replayer& replayer, std::optional<std::int64_t> firstEpoch = {},
                       std::optional<std::int64_t> lastEpoch = {}, const Progress& progress = {});

} // namespace cairn
