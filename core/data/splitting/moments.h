#pragma once

#include "core/data/selection.h"

namespace cairn {

/// For each row, a number that rises with time; NaN where it is missing. `name` is that of a column of dates, of
/// numbers or of periods such as 2024Q1; or several joined by plus signs, the slowest first: "year+month+day". Empty if
/// the table has no such thing.
std::optional<std::vector<double>> momentsOf(const Selection& rows, const std::string& name);

} // namespace cairn
