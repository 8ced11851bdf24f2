#pragma once

#include "core/platform/file.h"

#include <limits>

namespace cairn {

/// What a Slurm job, a container or a systemd unit allows this process.
struct JobLimits {
    double bytes = std::numeric_limits<double>::infinity();
    double cores = std::numeric_limits<double>::infinity();
};

/// The tightest limits of the process's control groups and their ancestors, of either version.
/// `root` is the folder that holds proc and sys.
JobLimits readJobLimits(const Path& root = "/");
/// Raises this process's limit on open files as far as it may.
void allowAllOpenFiles();

} // namespace cairn
