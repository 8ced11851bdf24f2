#pragma once

#include "core/base/file.h"
#include "core/data/images/picture.h"

namespace cairn {

/// Whether the name has one of the extensions that torchvision's ImageFolder reads, in any case.
bool isImageFile(const Path& file);

/// The contents decide the format, because downloaded files often have the wrong extension.
Picture readImageFile(const Path& file, Detail detail);

} // namespace cairn
