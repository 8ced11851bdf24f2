#pragma once

#include "core/platform/file.h"

namespace cairn {

enum class PathKind { Run, Sweep, ForeignLog, FolderOfRuns, Data, Experiment, Lesson, Source, Checkpoint };

struct KnownPath {
    PathKind kind;
    /// Absolute. A file such as metrics.csv stands for its folder.
    Path path;
};

/// What someone who opens this path wants to see. A file of no other kind is taken for a checkpoint, whose reader can
/// best say what it is instead.
KnownPath identifyPath(const Path& path);

} // namespace cairn
