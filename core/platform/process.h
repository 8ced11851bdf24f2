#pragma once

#include "core/base/progress.h"
#include "core/platform/file.h"

namespace cairn {

struct ProcessOutcome {
    /// -1 if it could not start, or was killed.
    int status = -1;
    std::string out;
    std::string err;
};

/// Runs a program to its end, with no shell between.
ProcessOutcome runProcess(const Path& program, const std::vector<std::string>& arguments,
                          const Progress& progress = {});
/// The cairn-cli beside the program that is running.
Path commandLineProgram();

} // namespace cairn
