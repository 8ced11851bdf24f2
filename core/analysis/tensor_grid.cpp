#include "core/analysis/tensor_grid.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::int64_t longestSide = 512;

std::int64_t ceilingOf(std::int64_t count, std::int64_t size) {
    return (count + size - 1) / size;
}

/// Where the elements go. Each index of the outer dimensions is a tile of the last two, with a gap around it.
struct Layout {
    explicit Layout(const Shape& shape) {
        const std::int64_t size = elementCount(shape);
        const std::int64_t tiles = shape.size() == 4 ? shape[0] * shape[1] : 1;
        if (tiles > 1 && tiles < size && size <= 1 << 16) {
            height = shape[2];
            width = shape[3];
            across = shape[1] * static_cast<std::int64_t>(
                                    std::ceil(std::sqrt(static_cast<double>(tiles)) / static_cast<double>(shape[1])));
            rows = ceilingOf(tiles, across) * (height + 1) - 1;
            columns = across * (width + 1) - 1;
            return;
        }
        width = shape.size() > 1 ? size / shape[0]
                : size <= 32     ? size
                                 : static_cast<std::int64_t>(std::ceil(std::sqrt(size)));
        height = ceilingOf(size, width);
        rowsToCell = ceilingOf(height, longestSide);
        columnsToCell = ceilingOf(width, longestSide);
        rows = ceilingOf(height, rowsToCell);
        columns = ceilingOf(width, columnsToCell);
    }

    std::int64_t cellOf(std::int64_t position) const {
        const std::int64_t tile = position / (height * width);
        const std::int64_t row = tile / across * (height + 1) + position / width % height;
        const std::int64_t column = tile % across * (width + 1) + position % width;
        return row / rowsToCell * columns + column / columnsToCell;
    }

    std::int64_t height = 1, width = 1, across = 1, rowsToCell = 1, columnsToCell = 1, rows = 1, columns = 1;
};

} // namespace

std::string TensorGrid::indexOf(std::int64_t cell) const {
    std::int64_t position = positions.empty() ? cell : positions[cell];
    Shape index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
        index[axis] = position % shape[axis];
    return formatShape(index);
}

float TensorGrid::largestMagnitude() const {
    float largest = 0;
    for (const float value : values)
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    return largest;
}

TensorGrid gridOf(const Array& tensor, const Array* base, const Progress& progress) {
    if (tensor.size() == 0)
        return {};
    const Layout layout(tensor.shape());
    const std::size_t cells = layout.rows * layout.columns;
    TensorGrid grid{layout.rows, layout.columns, std::vector<float>(cells), std::vector(cells, TensorGrid::gap),
                    tensor.shape()};
    constexpr std::int64_t chunk = 1 << 14;
    std::vector<double> values;
    std::vector<double> bases(chunk);
    for (std::int64_t first = 0; first < tensor.size(); first += chunk) {
        progress.update(first, tensor.size());
        values.resize(std::min(chunk, tensor.size() - first));
        tensor.read(first, values);
        if (base)
            base->read(first, std::span(bases).first(values.size()));
        for (std::int64_t i = 0; i < std::ssize(values); ++i) {
            const auto value = static_cast<float>(values[i] - bases[i]);
            const std::int64_t cell = layout.cellOf(first + i);
            if (std::isnan(value) || std::abs(value) >= std::abs(grid.values[cell])) {
                grid.values[cell] = value;
                grid.positions[cell] = first + i;
            }
        }
    }
    return grid;
}

} // namespace cairn
