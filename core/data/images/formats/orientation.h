#pragma once

#include "core/data/images/picture.h"

#include <string_view>

namespace cairn {

inline constexpr std::string_view exifSignature{"Exif\0\0", 6};

/// EXIF and TIFF number them from 1 to 8. Any other number means upright.
Orientation orientationNumbered(int number);

/// From a file's EXIF block, with or without its signature, or else from its XMP. Either may be empty or damaged.
Orientation orientationIn(std::string_view exif, std::string_view xmp);

} // namespace cairn
