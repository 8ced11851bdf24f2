#pragma once

#include "core/data/images/picture.h"

namespace cairn {

/// Blends a grey or RGB picture that has alpha with a ground that does not hide it: white, or black if over a tenth
/// of it is light, or mid-grey if over a tenth is dark as well. The exported predict.py has the same rule.
void layOnGround(Picture& picture);

} // namespace cairn
