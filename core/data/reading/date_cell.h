#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace cairn::reading {

/// The ways to read 10.03.04, by their names in data.date_order. The last is a time of day.
constexpr std::array<std::string_view, 4> dateOrders{"dmy", "mdy", "ymd", "hms"};

/// What a cell is worth under each of dateOrders, in days since 1970-01-01; NaN where it is no date. A cell that
/// leaves no doubt, such as 2024-01-31, is worth the same under all.
struct DateReadings {
    std::array<double, dateOrders.size()> days{NAN, NAN, NAN, NAN};

    bool isDate() const {
        return std::ranges::any_of(days, [](double value) { return !std::isnan(value); });
    }
};

/// A date, a time of day (as a part of day 0), or both. A time with a zone becomes UTC.
DateReadings readDate(std::string_view cell);
/// A date that was stored as a number: 20240131, or a spreadsheet's count of days. NaN if it can be neither.
double numberAsDate(double number);

/// 1970-01-01, as spreadsheets count days.
constexpr double spreadsheetEpoch = 25'569;

} // namespace cairn::reading
