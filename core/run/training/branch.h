#pragma once

#include "core/run/training/replay.h"
#include "core/run/training/session.h"

namespace cairn {

/// A new run that shares the parent's history up to `epoch`, and goes on with `overrides`, such as
/// "train.batch_size=32". With none, it retraces the parent. The parent is not changed.
ReadyRun branchRun(Replayer& parent, std::int64_t epoch, const std::vector<std::string>& overrides, const Path& folder,
                   const Progress& progress = {});

/// The same from one of Cairn's checkpoint files, with the history of the run that it lies in, if there is one.
ReadyRun branchFromFile(const Path& file, const std::vector<std::string>& overrides, const Path& folder,
                        const Path& movedData = {}, const Progress& progress = {});

/// The overrides that turn a run's recorded experiment into `wanted`. What `wanted` leaves for Cairn to fill in stays
/// as it was recorded.
std::vector<std::string> overridesToReach(const Experiment& recorded, Experiment wanted);

} // namespace cairn
