#include "core/data/splitting/time_line.h"

#include "core/base/text.h"
#include "core/data/reading/column_clues.h"
#include "core/data/splitting/moments.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cairn {
namespace {

using reading::hasWord;
using Order = TimeLine::Order;

constexpr std::int64_t fewestMoments = 10;

struct Candidate {
    std::string name;
    /// The least orderly that the rows may be. A month or an hour comes round again, so it must be fully sorted.
    Order loosest;
};

/// Such a time describes its subject, however the file is sorted.
bool namesAttribute(const std::string& name) {
    return mentions(name, {"birth", "geburt", "geboorte", "naissance", "nacimiento", "nascita", "follow", "surviv"}) ||
           hasWord(name, {"dob", "born", "bday", "hire", "hired", "built", "founded", "expiry", "age", "duration"});
}

std::optional<Order> loosestOrderFor(const Column& column) {
    const auto first = std::ranges::find_if(column.numbers, [](double number) { return std::isfinite(number); });
    const double sample = first == column.numbers.end() ? 0 : *first;
    if (column.kind == ColumnKind::Date) {
        const bool isTimeOfDay = std::ranges::none_of(column.numbers, [](double days) { return std::abs(days) >= 1; });
        return isTimeOfDay ? Order::Sorted : Order::Shuffled;
    }
    if (column.kind != ColumnKind::Number)
        return Order::SortedInStretches;
    const bool isStamp = hasWord(
        column.name, {"time", "timestamp", "datetime", "date", "ts", "utc", "unix", "unixtime", "epoch", "created"});
    // Seconds or milliseconds since 1970.
    if (isStamp && (Bounds{3e8, 4e9}.holds(sample) || Bounds{3e11, 4e12}.holds(sample)))
        return Order::Shuffled;
    if (const std::string name = looseName(column.name);
        name == "year" || name == "yr" || name == "timestamp" || name == "date")
        return Order::SortedInStretches;
    if (isStamp || hasWord(column.name, {"t", "step", "timestep", "tick", "frame", "seconds", "day", "week", "month",
                                         "quarter", "period"}))
        return Order::Sorted;
    return std::nullopt;
}

/// "year+month+day", as far as the table has such columns; empty without two of them.
std::string calendarColumns(const LabelledRows& rows) {
    std::vector<std::string> names;
    for (const char* const unit : {"year", "quarter", "month", "week", "day", "hour"})
        if (const Column* column = findColumnLoosely(*rows.selection.part.table, unit);
            column && column != rows.target && column->kind == ColumnKind::Number &&
            (!names.empty() || unit == std::string_view("year")))
            names.push_back(column->name);
    return names.size() > 1 ? joined(names, "+") : "";
}

std::optional<Order> orderOf(std::span<const double> moments) {
    std::int64_t rises = 0;
    std::int64_t falls = 0;
    std::int64_t known = 0;
    double last = NAN;
    for (const double now : moments) {
        if (std::isfinite(now)) {
            rises += now > last;
            falls += now < last;
            last = now;
            ++known;
        }
    }
    const auto [against, along] = std::minmax(rises, falls);
    if (along + 1 < fewestMoments || known * 10 < std::ssize(moments) * 9)
        return std::nullopt;
    // Series that lie one below the other step back once each, and late entries now and then.
    return against == 0 ? Order::Sorted : against * 8 <= along ? Order::SortedInStretches : Order::Shuffled;
}

/// Whether rows that follow each other in time have like targets, and either the times are evenly spaced or the target
/// wanders. One that only depends smoothly on a date is as far from the next row as from the thirtieth.
/// `series` is a category that tells series apart, or null.
bool carriesDrift(std::span<const double> moments, const Column* series, const LabelledRows& rows) {
    constexpr std::int64_t mostRows = 20'000;
    constexpr std::size_t far = 30;
    const std::int64_t step = 1 + rows.count() / mostRows;
    std::vector<std::tuple<std::int32_t, double, std::int64_t>> sorted;
    for (std::int64_t at = 0; at < rows.count(); at += step)
        if (std::isfinite(moments[at]))
            sorted.emplace_back(series ? series->codes[rows.selection.rows[at]] : 0, moments[at], at);
    std::ranges::sort(sorted);
    std::map<float, std::int64_t> gapsByLength;
    double gaps = 0;
    double pairs = 0;
    double nearChange = 0;
    double farChange = 0;
    for (std::size_t i = far; i < sorted.size(); ++i) {
        const auto [label, moment, at] = sorted[i];
        if (std::get<0>(sorted[i - far]) != label)
            continue;
        ++pairs;
        nearChange += rows.targetGap(at, std::get<2>(sorted[i - 1]));
        farChange += rows.targetGap(at, std::get<2>(sorted[i - far]));
        if (const double gap = moment - std::get<1>(sorted[i - 1]); gap > 0) {
            ++gapsByLength[static_cast<float>(gap)];
            ++gaps;
        }
    }
    if (pairs < far || gaps < fewestMoments)
        return false;
    // Within a series, a like target may only be that of the series.
    const bool isEven = !series && std::ranges::any_of(gapsByLength, [&](auto gap) {
        return static_cast<double>(2 * gap.second) >= gaps;
    });
    return nearChange < 0.5 * rows.usualTargetGap() * pairs && (isEven || nearChange < 0.5 * farChange);
}

bool anySeriesDrifts(std::span<const double> moments, const LabelledRows& rows) {
    constexpr std::size_t mostTries = 4;
    std::vector<const Column*> series{nullptr};
    for (const Column* column : rows.inputs)
        if (column->kind == ColumnKind::Category && series.size() < mostTries)
            series.push_back(column);
    return std::ranges::any_of(series, [&](const Column* column) { return carriesDrift(moments, column, rows); });
}

} // namespace

std::optional<TimeLine> findTimeLine(const LabelledRows& rows) {
    // Of those that are equally in order, the first wins.
    std::vector<Candidate> candidates;
    const auto addColumns = [&](bool dates) {
        for (const Column& column : rows.selection.part.table->columns)
            if ((column.kind == ColumnKind::Date) == dates && &column != rows.target && !namesAttribute(column.name))
                if (const std::optional<Order> loosest = loosestOrderFor(column))
                    candidates.push_back({column.name, *loosest});
    };
    addColumns(true);
    if (const std::string calendar = calendarColumns(rows); !calendar.empty())
        candidates.push_back({calendar, Order::Shuffled});
    addColumns(false);

    std::optional<TimeLine> best;
    for (const auto& [name, loosest] : candidates) {
        const std::optional<std::vector<double>> moments = momentsOf(rows.selection, name);
        const std::optional<Order> order = moments ? orderOf(*moments) : std::nullopt;
        if (order && *order <= loosest && (!best || *order < best->order) &&
            (*order != Order::Shuffled || anySeriesDrifts(*moments, rows)))
            best = {name, *order};
    }
    return best;
}

} // namespace cairn
