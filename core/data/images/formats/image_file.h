#pragma once

#include "core/data/images/picture.h"
#include "core/platform/file.h"

namespace cairn {

/// Whether the name has one of the extensions that torchvision's ImageFolder reads, in any case.
bool hasTorchvisionExtension(const Path& file);
/// The same for every extension that Cairn reads.
bool hasImageExtension(const Path& file);
/// Goes by the extension, and opens a file that has none to see whether it is JPEG, PNG, GIF or WebP.
bool isImageFile(const Path& file);

/// The contents decide the format, because downloaded files often have the wrong extension.
Picture readImageFile(const Path& file, const Decoding& decoding);

} // namespace cairn
