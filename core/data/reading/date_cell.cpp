#include "core/data/reading/date_cell.h"

#include "core/base/text.h"
#include "core/data/reading/cells.h"

#include <chrono>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

constexpr std::array monthNames{"january"sv, "february"sv, "march"sv,     "april"sv,   "may"sv,      "june"sv,
                                "july"sv,    "august"sv,   "september"sv, "october"sv, "november"sv, "december"sv};
constexpr std::array dayNames{"monday"sv, "tuesday"sv,  "wednesday"sv, "thursday"sv,
                              "friday"sv, "saturday"sv, "sunday"sv};

struct Field {
    int value = 0;
    /// 0 for the name of a month.
    int digits = 0;
};

/// Walks over a cell. Trying Qt's date formats in turn would cost microseconds for each cell and format.
class Cursor {
public:
    explicit Cursor(std::string_view text) : m_rest(text) {}

    bool atEnd() const { return m_rest.empty(); }

    /// Takes one of these characters and returns it, or else 0.
    char take(std::string_view choices) {
        if (atEnd() || std::ranges::find(choices, m_rest.front()) == choices.end())
            return 0;
        const char taken = m_rest.front();
        m_rest.remove_prefix(1);
        return taken;
    }

    Field number() {
        Field field;
        for (; !atEnd() && isDigit(m_rest.front()) && field.digits < 9; m_rest.remove_prefix(1))
            field = {field.value * 10 + (m_rest.front() - '0'), field.digits + 1};
        return field;
    }

    /// Takes one of the names, whole or cut to three letters or more, and returns its position from 1, or else 0.
    int name(std::span<const std::string_view> names) {
        const auto isLetter = [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; };
        const std::size_t length = std::ranges::find_if_not(m_rest, isLetter) - m_rest.begin();
        if (length == 0)
            return 0;
        const std::string word = lowercased(m_rest.substr(0, length));
        const auto found = std::ranges::find_if(
            names, [&](std::string_view known) { return known == word || (length >= 3 && known.starts_with(word)); });
        if (found == names.end())
            return 0;
        m_rest.remove_prefix(length);
        return static_cast<int>(found - names.begin()) + 1;
    }

private:
    std::string_view m_rest;
};

double zoneSeconds(Cursor& cursor) {
    cursor.take(" ");
    cursor.name(std::array{"z"sv, "utc"sv, "gmt"sv});
    const char sign = cursor.take("+-");
    if (sign == 0)
        return 0;
    const Field offset = cursor.number();
    if (offset.digits != 2 && offset.digits != 4)
        return NAN;
    const int minutes = offset.digits == 4 ? offset.value / 100 * 60 + offset.value % 100
                                           : offset.value * 60 + (cursor.take(":") ? cursor.number().value : 0);
    return (sign == '-' ? -60.0 : 60.0) * minutes;
}

/// The rest of the cell as a part of a day, or NaN.
double timeOfDay(Cursor cursor, std::string_view separators) {
    Field hour = cursor.number();
    if (hour.digits == 0 || hour.digits > 2 || !cursor.take(separators))
        return NAN;
    const Field minute = cursor.number();
    const Field second = cursor.take(separators) ? cursor.number() : Field{0, 2};
    const Field part = cursor.take(".,") ? cursor.number() : Field{};
    cursor.take(" ");
    if (const int half = cursor.name(std::array{"am"sv, "pm"sv}))
        hour.value = hour.value % 12 + (half - 1) * 12;
    const double seconds = hour.value * 3600.0 + minute.value * 60 + second.value +
                           (part.value > 0 ? part.value / std::pow(10, part.digits) : 0);
    const double zone = zoneSeconds(cursor);
    const bool valid = minute.digits == 2 && second.digits == 2 && minute.value < 60 && second.value <= 60;
    return valid && seconds <= 86'400 && cursor.atEnd() ? (seconds - zone) / 86'400 : NAN;
}

double daysOf(Field year, Field month, Field day) {
    if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits == 0 || day.digits > 2)
        return NAN;
    // The pivot of POSIX: 69 is 1969, and 68 is 2068.
    if (year.digits == 2)
        year.value += year.value < 69 ? 2000 : 1900;
    const auto date = std::chrono::year(year.value) / month.value / day.value;
    return date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) : NAN;
}

DateReadings certain(double days) {
    return {{days, days, days, days}};
}

/// 2024-01 or Jan 2024, as the first of the month. Not 2024.01, which is a number.
double monthOf(Field first, Field second, char separator) {
    const Field year = first.digits == 4 ? first : second;
    const Field month = first.digits == 4 ? second : first;
    const bool plain = month.digits == 0 || (month.digits == 2 && (separator == '-' || separator == '/'));
    return plain && year.value >= 1000 && year.value < 2200 ? daysOf(year, month, {1, 1}) : NAN;
}

DateReadings orderings(const std::array<Field, 3>& fields, char separator, double time) {
    const auto [first, second, third] = fields;
    if (first.digits == 0)
        return certain(daysOf(third, first, second) + time);
    if (second.digits == 0)
        return certain((first.digits == 4 ? daysOf(first, second, third) : daysOf(third, second, first)) + time);
    // 1.2.10 is a version, and 10 11 12 is three numbers.
    const bool isShort = first.digits != 4 && third.digits != 4;
    if (separator == ' ' || (separator == '.' && isShort && first.digits + second.digits != 4))
        return {};
    if (first.digits == 4)
        return certain(daysOf(first, second, third) + time);
    return {{daysOf(third, second, first) + time, daysOf(third, first, second) + time,
             daysOf(first, second, third) + time, NAN}};
}

} // namespace

DateReadings readDate(std::string_view cell) {
    if (cell.size() < 4 || cell.size() > 48)
        return {};
    Cursor cursor(cell);
    if (const double time = timeOfDay(cursor, ":"); !std::isnan(time))
        return certain(time - std::floor(time));
    if (cursor.name(dayNames))
        while (cursor.take("., ")) {
        }

    std::array<Field, 3> fields;
    char separator = 0;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (index == 2 && cursor.atEnd())
            return certain(monthOf(fields[0], fields[1], separator));
        if (index > 0) {
            const char next = cursor.take("-/., ");
            const bool named = fields[0].digits == 0 || (index == 2 && fields[1].digits == 0);
            if (!named && (next == 0 || next == ',' || (index == 2 && next != separator)))
                return {};
            separator = next;
            cursor.take(" ");
        }
        const int month = cursor.name(monthNames);
        fields[index] = month > 0 ? Field{month, 0} : cursor.number();
        if (month == 0 && fields[index].digits == 0)
            return {};
        cursor.name(std::array{"st"sv, "nd"sv, "rd"sv, "th"sv});
    }
    const bool hasTime = !cursor.atEnd();
    while (cursor.take("T, ")) {
    }
    DateReadings readings = orderings(fields, separator, hasTime ? timeOfDay(cursor, ":.") : 0);
    if (separator == '.' && !hasTime && fields[2].digits == 2 && fields[0].digits <= 2)
        readings.days.back() = timeOfDay(Cursor(cell), ".");
    return readings;
}

double numberAsDate(double number) {
    if (number >= 10'000 && number < 100'000)
        return number - spreadsheetEpoch;
    if (!(number >= 1e7 && number < 1e8) || number != std::trunc(number))
        return NAN;
    const auto digits = static_cast<int>(number);
    return daysOf({digits / 10'000, 4}, {digits / 100 % 100, 2}, {digits % 100, 2});
}

} // namespace cairn::reading
