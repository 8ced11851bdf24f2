#pragma once

#include "core/base/progress.h"
#include "core/run/library/summary.h"
#include "core/run/sweep/sweep.h"

namespace cairn {

struct TrialResult {
    RunSummary summary;
    std::int64_t seed = 0;
    /// A run's state, "waiting" or "failed".
    std::string state;
    std::string failure;
};

/// One variant, over its seeds.
struct Standing {
    Variant variant;
    std::vector<TrialResult> trials;
    /// Of the best scores of the trials that have ended well. The deviation is NaN for fewer than two.
    std::int64_t scored = 0;
    double mean = notMeasured;
    double deviation = notMeasured;
    /// Of the one with the best score.
    Path bestRun;
    /// Whether it cannot be told from the first. Empty until markTies() has said, and for the first itself.
    std::optional<bool> isTied;
};

struct Leaderboard {
    Monitor monitor = Monitor::Loss;
    /// The best mean first, if they are ranked.
    std::vector<Standing> standings;
    std::int64_t unfinished = 0;
    std::int64_t failed = 0;
    /// Why the scores do not compare; empty if the standings are ranked.
    std::string whyUnranked;
    /// What limits the scores, each once.
    std::vector<std::string> caveats;
};

Leaderboard readLeaderboard(const Sweep& sweep, const Progress& progress = {});

} // namespace cairn
