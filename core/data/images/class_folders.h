#pragma once

#include "core/data/images/catalogue.h"
#include "core/data/images/folder.h"

namespace cairn {

/// Image files without classes, each named by its path below `source`.
ImageList listImageFiles(const std::vector<Path>& files, const Path& source);

/// The class folders in `root`, or in its train, validation and test folders. `root` is `source` or lies below it.
ImageCatalogue catalogueClassFolders(const Folder& root, const Path& source, const Progress& progress);

} // namespace cairn
