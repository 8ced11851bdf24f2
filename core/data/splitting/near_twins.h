#pragma once

#include "core/data/selection.h"

namespace cairn {

/// About what share of the `scored` rows lie in a tight knot with a few `fit` rows, far nearer to those than to any
/// others, as the repeated measurements of one subject do. Equal rows do not count. 0 where these columns cannot tell.
double shareWithNearTwins(const Selection& fit, const Selection& scored, std::span<const std::string> numberColumns);

} // namespace cairn
