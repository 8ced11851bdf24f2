#pragma once

#include "core/base/bytes.h"
#include "core/base/shape.h"

namespace cairn {

/// Rows made ready for a network. Copies share the inputs.
struct Samples {
    /// A category that is stored as one value, its level's index or -1, and stands for one input for each level.
    struct Packed {
        /// Among the stored values of a row.
        std::int64_t position = 0;
        std::int64_t levels = 0;
    };

    std::int64_t rows = 0;
    Shape rowShape;
    /// Row after row: float32 values or, where `pixelLevels` is not empty, one byte a value.
    /// Unless `packed` is empty, a row is shorter than `rowShape` says.
    Bytes inputs;
    /// For each channel, the 256 inputs that its bytes stand for.
    std::vector<float> pixelLevels;
    /// One a row: the scaled target, or the class's index. Empty where only predictions are wanted.
    std::vector<float> targets;
    /// In rising order.
    std::vector<Packed> packed;

    /// Writes one row of a table as the network takes it.
    void unpackRow(std::int64_t row, float* out) const;
    /// All the inputs with nothing packed, which can take far more memory.
    Bytes unpacked() const;
};

} // namespace cairn
