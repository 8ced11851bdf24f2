#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"

namespace cairn {

/// A tensor laid out flat for a heat map: filters as tiles, and anything else as its first dimension by the rest.
struct TensorGrid {
    /// The position of a cell between two tiles.
    static constexpr std::int64_t gap = -1;

    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<float> values;
    /// For each cell, its element's place in row-major order. Empty where cells and elements are the same.
    std::vector<std::int64_t> positions;
    Shape shape;

    /// "[3, 17]"
    std::string indexOf(std::int64_t cell) const;
    float largestMagnitude() const;
};

/// Of `tensor`, less `base` if that is given. Where there are too many elements, a cell shows the one of its block that
/// lies farthest from 0, so that no outlier and no NaN is lost.
TensorGrid gridOf(const Array& tensor, const Array* base = nullptr, const Progress& progress = {});

} // namespace cairn
