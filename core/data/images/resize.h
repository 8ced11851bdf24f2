#pragma once

#include "core/data/images/picture.h"

namespace cairn {

/// The planes of PIL's `exif_transpose(picture).resize((width, height), BILINEAR)`.
Picture uprightAtSize(Picture picture, std::int64_t height, std::int64_t width);

} // namespace cairn
