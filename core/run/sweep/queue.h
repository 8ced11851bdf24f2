#pragma once

#include "core/base/progress.h"
#include "core/run/sweep/sweep.h"

namespace cairn {

/// Trains these trials to their ends, `jobs` at a time, or as many as the cores allow if that is 0. A trial that was
/// begun is resumed, one that another process is writing is left to it, and one that fails leaves its message in
/// Sweep::failureOf(). On a stop it saves every trial and throws Cancelled.
void trainTrials(const Sweep& sweep, const std::vector<std::int64_t>& trials, int jobs, const Progress& progress = {});
void trainAllTrials(const Sweep& sweep, int jobs, const Progress& progress = {});

} // namespace cairn
