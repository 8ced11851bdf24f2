#include "core/data/arrays/input_array.h"

#include "core/base/array.h"
#include "core/base/error.h"
#include "core/base/value_lists.h"

namespace cairn {
namespace {

bool addsUp(const InputArray& input) {
    const Shape& shape = input.field.rowShape;
    const bool hasAxis = input.axis >= 0 && input.axis < std::ssize(shape);
    const auto suitsAxis = [&](std::int64_t count) { return count <= 1 || (hasAxis && count == shape[input.axis]); };
    return elementCount(shape) > 0 && elementCount(shape) == elementCount(input.storedShape) &&
           (!input.channelsLast || input.storedShape.size() == 3) && suitsAxis(std::ssize(input.scalings)) &&
           suitsAxis(std::ssize(input.seen)) && input.isFloat() != input.seen.empty() &&
           (input.isFloat() || input.field.dtype == DType::Int64 || input.field.dtype == DType::Bool);
}

} // namespace

std::vector<std::size_t> InputArray::entriesOfValues(std::size_t count) const {
    std::vector<std::size_t> entries(elementCount(field.rowShape));
    if (count > 1) {
        const std::size_t stride = rowMajorStrides(field.rowShape)[axis];
        for (std::size_t at = 0; at < entries.size(); ++at)
            entries[at] = at / stride % count;
    }
    return entries;
}

Bounds InputArray::seenAtAll() const {
    return {std::ranges::min(seen, {}, &Bounds::least).least, std::ranges::max(seen, {}, &Bounds::most).most};
}

Value toValue(const InputArray& input) {
    return Value::dict({{"name", input.field.name},
                        {"array", input.name},
                        {"dtype", std::string(dtypeName(input.field.dtype))},
                        {"stored_shape", listOf(input.storedShape)},
                        {"channels_last", input.channelsLast},
                        {"shape", listOf(input.field.rowShape)},
                        {"axis", input.axis},
                        {"mean", listOf(input.scalings, &Scaling::mean)},
                        {"std", listOf(input.scalings, &Scaling::deviation)},
                        {"pixels", input.isPixels},
                        {"seen", listOf(input.seen, [](const Bounds& bounds) { return toValue(bounds); })}});
}

InputArray inputArrayFrom(const Value& stored) {
    const std::optional<DType> dtype = dtypeNamed(stored.at("dtype").text());
    InputArray input{.name = stored.at("array").text(),
                     .storedShape = integersIn(stored.at("stored_shape")),
                     .field = {stored.at("name").text(), integersIn(stored.at("shape")), dtype.value_or(DType::Bool)},
                     .isPixels = stored.at("pixels").flag(),
                     .channelsLast = stored.at("channels_last").flag(),
                     .axis = stored.at("axis").integer(),
                     .scalings = scalingsFrom(stored),
                     .seen = mapped(stored.at("seen").items(), boundsFrom)};
    if (!dtype || !addsUp(input))
        throw Error("The stored format of the array ", inQuotes(input.name), " does not add up.");
    return input;
}

} // namespace cairn
