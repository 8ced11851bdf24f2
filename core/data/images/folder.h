#pragma once

#include "core/base/progress.h"
#include "core/platform/file.h"

#include <map>

namespace cairn {

/// A folder's own entries, sorted by name, without hidden ones and those that archivers leave behind.
class Folder {
public:
    /// `format1` is that of ImageOptions, and holds for the folders below too.
    Folder(Path location, bool format1, const Folder* parent = nullptr);

    /// One of `folders`. It is listed once, and lasts as long as this does.
    const Folder& open(const Path& inner) const;

    const Path path;
    const bool format1;
    const Folder* const parent;
    /// `path` without links.
    Path realPath;
    std::vector<Path> folders;
    std::vector<Path> images;
    std::vector<Path> otherFiles;
    /// Links to this folder or to one above it, which are not among `folders`.
    std::vector<Path> loops;

private:
    bool liesBelow(const Path& target) const;

    mutable std::map<std::string, std::unique_ptr<const Folder>> m_opened;
};

std::vector<Path> filesWhere(const std::vector<Path>& files, bool (*wanted)(const Path&));

/// The folder and those at any depth below it, in the order of torchvision's ImageFolder. Follows links.
std::vector<const Folder*> foldersFrom(const Folder& folder, const Progress& progress);

} // namespace cairn
