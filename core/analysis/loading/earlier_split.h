#pragma once

#include "core/data/dataset.h"
#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// If `experiment` is on the data of `earlier`, it gets that run's split and reading wherever it leaves them to Cairn.
/// A split that it would otherwise have drawn anew goes into `notes`.
Experiment withSplitOf(const RunRecord& earlier, Experiment experiment, std::vector<std::string>& notes,
                       const Progress& progress = {});

/// A sentence if weights from `earlier` were fitted on rows that `data` validates or tests on; otherwise empty.
std::string fittedRowsCaveat(RunRecord earlier, const Dataset& data, const Progress& progress = {});

} // namespace cairn
