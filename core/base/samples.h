#pragma once

#include "core/base/bytes.h"
#include "core/base/dtype.h"
#include "core/base/shape.h"

namespace cairn {

/// One tensor for each row, such as an image, or the inputs of a table. Copies share the values.
struct Field {
    /// A category that is stored as one value, its level's index or -1, and stands for one input for each level.
    struct Packed {
        /// Among the stored values of a row.
        std::int64_t position = 0;
        std::int64_t levels = 0;
    };

    /// For an input, the name that the network gives it.
    std::string name;
    /// Of one row, as the network takes it. Empty for a single number.
    Shape rowShape;
    /// Row after row. Unless `packed` is empty, a row is shorter than `rowShape` says.
    Bytes values;
    /// As the network takes it. The values are of this type too, except those of pixels, which are bytes.
    DType dtype = DType::Float32;
    /// For each channel of an image, the 256 inputs that its bytes stand for.
    std::vector<float> pixelLevels;
    /// In rising order.
    std::vector<Packed> packed;

    bool isPixels() const { return !pixelLevels.empty(); }
    DType storedDtype() const { return isPixels() ? DType::UInt8 : dtype; }
    /// As they are stored, for a field of floats.
    std::span<const float> floats() const;
    /// Writes one row of a table as the network takes it.
    void unpackRow(std::int64_t row, float* out) const;
};

/// Rows made ready for a network.
struct Samples {
    std::int64_t rows = 0;
    std::vector<Field> inputs;
    /// Scaled numbers, or the indices of classes, in any shape; it may be a copy of an input. Empty where only
    /// predictions are wanted.
    std::optional<Field> target;

    /// With one input, `x`, and if there are any `targets`, one for each row.
    static Samples of(const Shape& rowShape, std::vector<float> inputs, std::vector<float> targets = {});

    /// For the kinds of data that have only one.
    const Field& input() const { return inputs.at(0); }
    /// Empty without a target.
    std::span<const float> targets() const { return target ? target->floats() : std::span<const float>(); }
    /// One number for each row.
    void setTargets(std::vector<float> numbers) { target = {"y", {}, Bytes::own(std::move(numbers))}; }
};

} // namespace cairn
