#pragma once

#include "core/data/images/catalogue.h"
#include "core/data/images/folder.h"

namespace cairn {

/// The class folders in `root`, or in its train, validation and test folders. `root` is `source` or lies below it.
ImageCatalogue catalogueClassFolders(const Folder& root, const Folder& source, const Progress& progress);

} // namespace cairn
