#include "core/data/splitting/moments.h"

#include "core/base/lists.h"
#include "core/base/parse_number.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// 202401 for 2024Q1 or 2024-W01, and NaN for anything else.
double periodIn(std::string_view text) {
    constexpr std::size_t yearDigits = 4;
    const std::size_t mark = text.find_first_of("QWMHqwmh");
    if (mark != yearDigits && !(mark == yearDigits + 1 && (text[yearDigits] == '-' || text[yearDigits] == ' ')))
        return NAN;
    return 100 * parseNumber(text.substr(0, yearDigits)).value_or(NAN) +
           parseNumber(text.substr(mark + 1)).value_or(NAN);
}

std::optional<std::vector<double>> momentsIn(const Column& column, std::span<const std::int64_t> rows) {
    if (!column.numbers.empty())
        return mapped(rows, [&](std::int64_t row) { return column.numbers[row]; });
    const auto known = std::ranges::find_if_not(rows, [&](std::int64_t row) { return isMissing(column, row); });
    if (known == rows.end() || std::isnan(periodIn(cellText(column, *known))))
        return std::nullopt;
    return mapped(rows, [&](std::int64_t row) { return periodIn(cellText(column, row)); });
}

} // namespace

std::optional<std::vector<double>> momentsOf(const Selection& rows, const std::string& name) {
    if (const Column* column = findColumn(*rows.part.columns(), name))
        return momentsIn(*column, rows.rows);
    const std::size_t plus = name.rfind('+');
    if (plus == std::string::npos)
        return std::nullopt;
    std::optional<std::vector<double>> slow = momentsOf(rows, name.substr(0, plus));
    const std::optional<std::vector<double>> fast = momentsOf(rows, name.substr(plus + 1));
    if (!slow || !fast)
        return std::nullopt;
    // More than the days of a year, and the same in every file.
    constexpr double base = 400;
    std::ranges::transform(*slow, *fast, slow->begin(), [](double whole, double part) { return base * whole + part; });
    return slow;
}

} // namespace cairn
