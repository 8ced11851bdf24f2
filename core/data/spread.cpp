#include "core/data/spread.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace cairn {

Spread spreadOf(const Column& column, std::span<const std::int64_t> rows) {
    std::vector<double> values;
    values.reserve(rows.size());
    for (const std::int64_t row : rows)
        if (const double value = column.numbers[row]; std::isfinite(value))
            values.push_back(value);
    const std::int64_t missing = std::ssize(rows) - std::ssize(values);
    if (values.empty())
        return {.missing = missing};
    const auto [least, most] = std::ranges::minmax(values);
    if (least == most)
        return {{least, 1}, {least, most}, missing};
    const auto count = static_cast<double>(values.size());
    double mean = 0;
    for (const double value : values)
        mean += value;
    mean /= count;
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    if (!std::isnormal(squares))
        throw Error("The numbers of the column ", inQuotes(column.name), " are too extreme to scale. Rescale them.");
    return {{mean, std::sqrt(squares / count)}, {least, most}, missing};
}

} // namespace cairn
