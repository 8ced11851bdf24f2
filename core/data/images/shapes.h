#pragma once

#include "core/data/images/image_set.h"

namespace cairn {

/// The data of `builtin:shapes`: 3,000 circles, squares and triangles of 3×32×32. Saved runs hold its fingerprint,
/// so its bytes must never change.
ImageSet generateShapes();

} // namespace cairn
