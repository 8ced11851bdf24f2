#pragma once

#include "core/run/sweep/sweep.h"

namespace cairn {

/// A job array with one task for each trial. `program` is cairn-cli, as the compute nodes see it.
std::string slurmScript(const Sweep& sweep, const Path& program);
/// Writes the script into the sweep's folder, hands it to sbatch with `options`, and returns the job's number.
std::string submitToSlurm(const Sweep& sweep, const Path& program, const std::vector<std::string>& options);

} // namespace cairn
