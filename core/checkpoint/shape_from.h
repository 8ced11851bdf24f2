#pragma once

#include "core/base/value.h"
#include "core/checkpoint/failure.h"

namespace cairn {

/// A file's list of sizes or strides.
inline Shape shapeFrom(const Value& sizes) {
    if (std::ssize(sizes.items()) > limits::dimensions)
        failOverLimit("a tensor has more than ", limits::dimensions, " dimensions");
    Shape shape;
    for (const Value& size : sizes.items())
        shape.push_back(size.integer());
    return shape;
}

} // namespace cairn
