#pragma once

#include "core/analysis/loading/loading.h"
#include "core/run/training/session.h"

namespace cairn {

/// A new run of `experiment` that starts from the file's weights, with its inputs prepared as those need them, and
/// each row of the head moved to its class. One of Cairn's own files also brings its split.
ReadyRun startFineTuning(const WeightFile& file, const Experiment& experiment, const LoadOptions& options,
                         const Path& folder, const Progress& progress = {});

} // namespace cairn
