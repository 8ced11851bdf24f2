#include "core/data/arrays/array_encoding.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_rows.h"
#include "core/platform/memory.h"

#include <cmath>

namespace cairn {
namespace {

/// `convert` takes a value, its row and its position there.
template <typename Element>
Bytes gather(ArrayRows& rows, const Selection& selection, const InputArray& input, const auto& convert) {
    const std::size_t size = elementCount(input.storedShape);
    requireMemory(static_cast<double>(selection.rows.size()) * static_cast<double>(size * sizeof(Element)),
                  concat(counted(std::ssize(selection.rows), "row"), " of ", inQuotes(input.name)), "Use fewer rows.");
    std::vector<Element> elements(selection.rows.size() * size);
    Element* out = elements.data();
    for (const std::int64_t row : selection.rows) {
        const std::span<const double> values = rows.read(row);
        for (std::size_t at = 0; at < size; ++at)
            *out++ = static_cast<Element>(convert(values[at], row, at));
    }
    return Bytes::own(std::move(elements));
}

/// Images stay bytes, which take a quarter of the memory and can be flipped and cropped.
bool staysBytes(const InputArray& input) {
    const Shape& shape = input.field.rowShape;
    return input.isPixels && shape.size() == 3 && shape[0] < shape[1] && input.axis == 0;
}

Field encodeArray(ArrayRows rows, const Selection& selection, const InputArray& input) {
    Field field{.name = input.field.name, .rowShape = input.field.rowShape, .dtype = input.field.dtype};
    const std::vector<Scaling> scalings = input.scalings.empty() ? std::vector<Scaling>(1) : input.scalings;
    const auto asItIs = [](double value, std::int64_t, std::size_t) { return value; };
    if (field.dtype == DType::Int64) {
        field.values = gather<std::int64_t>(rows, selection, input, asItIs);
    } else if (field.dtype == DType::Bool) {
        field.values = gather<std::uint8_t>(rows, selection, input, asItIs);
    } else if (staysBytes(input)) {
        field.values = gather<std::uint8_t>(rows, selection, input, asItIs);
        for (std::int64_t channel = 0; channel < field.rowShape[0]; ++channel)
            for (int level = 0; level < 256; ++level)
                field.pixelLevels.push_back(static_cast<float>(scalings[channel % scalings.size()].apply(level)));
    } else {
        const std::vector<std::size_t> entries = input.entriesOfValues(scalings.size());
        field.values = gather<float>(rows, selection, input, [&](double value, std::int64_t row, std::size_t at) {
            const double scaled = scalings[entries[at]].apply(value);
            if (std::abs(scaled) > std::numeric_limits<float>::max())
                throw Error(rows.nameOf(row), " holds ", formatScore(value), ", which once scaled is beyond float32.");
            return scaled;
        });
    }
    return field;
}

} // namespace

std::vector<Field> encodeArrays(const Selection& selection, std::span<const InputArray> inputs) {
    return mapped(inputs, [&](const InputArray& input) {
        return encodeArray({selection.part, input, inputs.size() == 1}, selection, input);
    });
}

} // namespace cairn
