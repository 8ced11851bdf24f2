#pragma once

#include "core/data/images/catalogue.h"

namespace cairn {

/// Whether the name is that of a binary batch of CIFAR-10 or CIFAR-100.
bool isCifarFile(const Path& file);
/// The file beside the batches that names their classes.
bool isCifarNames(const Path& file);

/// The images and labels in these batches. Those of CIFAR-100 are the fine labels.
ImageCatalogue catalogueCifar(const std::vector<Path>& files);

} // namespace cairn
