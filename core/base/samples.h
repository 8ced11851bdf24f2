#pragma once

#include "core/base/bytes.h"
#include "core/base/shape.h"

namespace cairn {

/// Rows made ready for a network. Copies share the inputs.
struct Samples {
    std::int64_t rows = 0;
    Shape rowShape;
    /// Row after row: float32 values or, where `pixelLevels` is not empty, one byte a value.
    Bytes inputs;
    /// For each channel, the 256 inputs that its bytes stand for.
    std::vector<float> pixelLevels;
    /// One a row: the scaled target, or the class's index. Empty where only predictions are wanted.
    std::vector<float> targets;
};

} // namespace cairn
