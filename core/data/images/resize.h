#pragma once

#include "core/base/shape.h"
#include "core/data/images/picture.h"

namespace cairn {

/// Writes the planes of PIL's `picture.convert(mode).resize(size, BILINEAR)` to `target`, which has room for `shape`:
/// channels, height and width.
void fitPicture(Picture picture, const Shape& shape, std::uint8_t* target);

} // namespace cairn
