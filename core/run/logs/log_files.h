#pragma once

#include "core/platform/file.h"

#include <vector>

namespace cairn {

/// What a folder holds, without hidden folders; nothing if it cannot be read.
struct Listing {
    explicit Listing(const Path& folder, std::size_t most = SIZE_MAX);

    std::vector<Path> files;
    std::vector<Path> folders;
};

/// An event file, or a CSV that is named like a log.
bool isLogFile(const Path& file);
/// Whether the folder is one log that is split into `train`, `validation` and the like, as Keras writes it.
bool isSplitLog(const Path& folder);
/// Whether most of its folders lead to event files. Cheap, however large the folder.
bool isFolderOfLogs(const Path& folder);
/// The files in a folder and a few levels below it, where `add_scalars` and checkpoint callbacks put theirs; sorted.
std::vector<Path> filesNear(const Path& folder);

} // namespace cairn
