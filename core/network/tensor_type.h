#pragma once

#include "core/base/dtype.h"
#include "core/base/shape.h"

namespace cairn {

/// A size that neither the network nor the data has settled.
constexpr std::int64_t unknownSize = -1;

constexpr std::size_t mostDimensions = 16;

/// Images and filters lie channels-last, which convolutions are fastest on.
enum class MemoryLayout { RowMajor, ChannelsLast };

struct TensorType {
    /// With the batch's rows first, for what flows through a network.
    Shape shape;
    DType dtype = DType::Float32;
    MemoryLayout layout = MemoryLayout::RowMajor;
    /// False where only the data could tell. The shape then has just the rows.
    bool hasRank = true;

    /// A batch of rows of this shape, which is empty if its rank is unknown.
    static TensorType batchOf(std::int64_t rows, Shape row, MemoryLayout layout = MemoryLayout::RowMajor);

    /// The shape without its first size.
    Shape row() const;
    Shape strides() const;
    bool operator==(const TensorType&) const = default;
};

/// What a network takes an array of this dtype as: float32, int64 or bool.
DType computedDtype(DType stored);

/// Whether the shape of a row has a rank, and all its sizes.
bool isKnown(const Shape& row);
/// The number of values in a row, or 0 if that is not known.
double sizeOrZero(const Shape& row);
/// [32, ?, ?], or ? for a row of unknown rank.
std::string formatOpenShape(const Shape& row);

} // namespace cairn
