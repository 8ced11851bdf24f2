#pragma once

#include "core/experiment/experiment.h"

namespace cairn {

enum class Ending { Finished, EarlyStopped, Diverged, Stopped, Failed };

/// "finished", "early_stopped", "diverged", "stopped" or "failed".
std::string_view endingName(Ending ending);

/// Epochs that may yet pass without a new best; empty without patience. A run that began at `firstEpoch` with no
/// best of its own counts from there.
std::optional<std::int64_t> patienceLeft(const Experiment& experiment, std::int64_t epoch, const Best& best,
                                         std::int64_t firstEpoch);
/// Empty while there is more to train.
std::optional<Ending> endingAt(const Experiment& experiment, std::int64_t epoch, const Best& best,
                               std::int64_t firstEpoch);

/// "20% worse", "3.1 points worse" or "the best so far".
std::string gapToBest(double latest, double best, Monitor monitor);
/// 0.4412 or 91.20%
std::string formatMonitored(double value, Monitor monitor);

} // namespace cairn
