#pragma once

#include "core/data/preprocessing.h"

namespace cairn {

/// Where a column's numbers lie.
struct Spread {
    /// To a mean of 0 and, unless they are all the same, a deviation of 1.
    Scaling scaling;
    Bounds bounds{0, 0};
    std::int64_t missing = 0;
};

Spread spreadOf(const Column& column, std::span<const std::int64_t> rows);

} // namespace cairn
