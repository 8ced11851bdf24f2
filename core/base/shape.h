#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cairn {

using Shape = std::vector<std::int64_t>;

/// Throws an Error if a size is negative or the product overflows.
std::int64_t elementCount(const Shape& shape);
/// [128, 18]
std::string formatShape(const Shape& shape);

} // namespace cairn
