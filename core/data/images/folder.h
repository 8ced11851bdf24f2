#pragma once

#include "core/base/file.h"
#include "core/base/progress.h"

namespace cairn {

/// A folder's own entries, sorted by name, without hidden ones and those that archivers leave behind.
struct Folder {
    explicit Folder(Path location);

    Path path;
    std::vector<Path> folders;
    std::vector<Path> files;
};

std::vector<Path> filesWhere(const std::vector<Path>& files, bool (*wanted)(const Path&));

/// The image files at any depth, in the order of torchvision's ImageFolder: by folder, then by name. Follows links.
std::vector<Path> imagesBelow(const Path& folder, const Progress& progress);

} // namespace cairn
