#pragma once

#include "core/base/dtype.h"

#include <span>

namespace cairn {

/// Converts `out.size()` packed little-endian elements, which need not be aligned. Complex values give their magnitude.
void decodeElements(DType dtype, const std::byte* elements, std::span<float> out);
void decodeElements(DType dtype, const std::byte* elements, std::span<double> out);

} // namespace cairn
