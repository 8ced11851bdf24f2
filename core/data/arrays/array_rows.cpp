#include "core/data/arrays/array_rows.h"

#include "core/data/arrays/array_names.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

const StoredArray& arrayFor(const Part& part, const InputArray& input, bool isOnlyInput) {
    const ArraySet& set = *part.arrays;
    const auto plain = std::ranges::find_if(set.arrays, isPlainInputName, &StoredArray::name);
    const bool takesPlain = isOnlyInput && !set.find(input.name) && plain != set.arrays.end();
    const StoredArray& array = requireArray(set, part.name, takesPlain ? plain->name : input.name, "The network");
    // An axis of 1 moves no value.
    const auto squeezed = [](Shape shape) {
        std::erase(shape, 1);
        return shape;
    };
    if (squeezed(array.rowShape()) != squeezed(input.storedShape))
        throw Error("The network takes ", inQuotes(input.name), " in rows of shape ", formatShape(input.storedShape),
                    ", but ", part.name, " has ", describeArray(array), ". The first axis counts the rows.");
    return array;
}

Array viewOf(const Array& array, const InputArray& input) {
    if (!input.channelsLast)
        return array;
    const Shape& row = input.storedShape;
    return {array.dtype(),
            {array.shape()[0], row[2], row[0], row[1]},
            {elementCount(row), 1, row[1] * row[2], row[2]},
            0,
            array.storage()};
}

bool isWholeWithin(double value, double least, double most) {
    return value >= least && value <= most && value == static_cast<double>(static_cast<std::int64_t>(value));
}

} // namespace

ArrayRows::ArrayRows(const Part& part, const InputArray& input, bool isOnlyInput)
    : m_part(part),
      m_input(input),
      m_stored(arrayFor(part, input, isOnlyInput)),
      m_view(viewOf(m_stored.numbers.value(), input)),
      m_values(elementCount(input.storedShape)) {}

void ArrayRows::require(std::int64_t row, const auto& isSound, std::string_view fault) const {
    if (const auto odd = std::ranges::find_if_not(m_values, isSound); odd != m_values.end())
        throw Error(nameOf(row), " holds ", std::isnan(*odd) ? "NaN" : formatExact(*odd), ", ", fault);
}

std::span<const double> ArrayRows::read(std::int64_t row) {
    m_view.read(row * std::ssize(m_values), m_values);
    if (m_view.dtype() == (m_input.isPixels ? DType::UInt8 : DType::Bool))
        return m_values;
    // Beyond this, a double no longer tells whole numbers apart.
    constexpr double largestId = 0x1p53 - 1;
    if (m_input.isPixels)
        require(
            row, [](double value) { return isWholeWithin(value, 0, 255); },
            "but the network takes pixels from 0 to 255. Save them as uint8.");
    else if (m_input.field.dtype == DType::Bool)
        require(row, [](double value) { return isWholeWithin(value, 0, 1); }, "but the network takes bools.");
    else if (m_input.field.dtype == DType::Int64)
        require(
            row, [](double value) { return isWholeWithin(value, -largestId, largestId); },
            "but the network takes ids, which are whole numbers of at most 15 digits.");
    else
        require(
            row, [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); },
            "which a network cannot take. Fill such values in, as numpy.nan_to_num does, or drop their rows.");
    return m_values;
}

std::string ArrayRows::nameOf(std::int64_t row) const {
    return concat(m_stored.name, '[', row, "] of ", m_part.name);
}

} // namespace cairn
