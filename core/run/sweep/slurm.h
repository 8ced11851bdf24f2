#pragma once

#include "core/run/sweep/sweep.h"

namespace cairn {

/// Writes job arrays with one task for each trial into the sweep's folder, hands them to sbatch with `options`, and
/// returns the jobs' numbers. `program` is cairn-cli, as the compute nodes see it.
std::vector<std::string> submitToSlurm(const Sweep& sweep, const Path& program,
                                       const std::vector<std::string>& options);

} // namespace cairn
