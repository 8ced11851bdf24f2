#include "core/network/tensor_type.h"

#include "core/base/array.h"
#include "core/base/lists.h"
#include "core/base/text.h"

namespace cairn {

TensorType TensorType::batchOf(std::int64_t rows, Shape row, MemoryLayout layout) {
    const bool hasRank = !row.empty();
    row.insert(row.begin(), rows);
    return {std::move(row), DType::Float32, layout, hasRank};
}

Shape TensorType::row() const {
    return shape.empty() ? Shape() : Shape(shape.begin() + 1, shape.end());
}

Shape TensorType::strides() const {
    if (layout == MemoryLayout::ChannelsLast)
        return {shape.at(1) * shape.at(2) * shape.at(3), 1, shape[3] * shape[1], shape[1]};
    return rowMajorStrides(shape);
}

DType computedDtype(DType stored) {
    const std::string_view name = dtypeName(stored);
    return stored == DType::Bool                                 ? stored
           : name.starts_with("int") || name.starts_with("uint") ? DType::Int64
                                                                 : DType::Float32;
}

bool isKnown(const Shape& row) {
    return !row.empty() && std::ranges::find(row, unknownSize) == row.end();
}

double sizeOrZero(const Shape& row) {
    return isKnown(row) ? static_cast<double>(elementCount(row)) : 0;
}

std::string formatOpenShape(const Shape& row) {
    const std::vector<std::string> sizes =
        mapped(row, [](std::int64_t size) -> std::string { return size == unknownSize ? "?" : std::to_string(size); });
    return row.empty() ? "?" : concat('[', joined(sizes), ']');
}

} // namespace cairn
