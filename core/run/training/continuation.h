#pragma once

#include "core/platform/file.h"

namespace cairn {

/// How training goes on from one of Cairn's checkpoint files.
struct Continuation {
    enum class Kind { Resume, Branch };

    Kind kind = Kind::Resume;
    /// The run to resume, or the one to make.
    Path folder;
};

/// Only a run's latest.pt resumes that run, and only if no `out` is asked for, so that no epoch is written over.
/// Anything else branches: into `out`, or beside the run or the lone file, under a name that has the file's `epoch`.
Continuation continuationFrom(const Path& file, std::int64_t epoch, const Path& out = {});

} // namespace cairn
