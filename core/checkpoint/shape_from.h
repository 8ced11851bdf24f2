#pragma once

#include "core/base/value.h"
#include "core/checkpoint/failure.h"

namespace cairn {

inline void requireFewDimensions(std::int64_t count) {
    if (count > limits::dimensions)
        failOverLimit("a tensor has more than ", limits::dimensions, " dimensions");
}

/// A file's list of sizes or strides.
inline Shape shapeFrom(const Value& sizes) {
    requireFewDimensions(std::ssize(sizes.items()));
    Shape shape;
    for (const Value& size : sizes.items())
        shape.push_back(size.integer());
    return shape;
}

} // namespace cairn
