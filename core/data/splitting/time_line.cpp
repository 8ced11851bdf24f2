#include "core/data/splitting/time_line.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cairn {
namespace {

using Order = TimeLine::Order;

constexpr std::int64_t fewestMoments = 10;

bool isOneOf(const std::string& name, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, looseName(name)) != words.end();
}

/// A date of this kind describes its subject, however the file is sorted.
bool namesBirth(const std::string& name) {
    return mentions(name, {"birth", "born", "bday", "geburt", "geboorte", "naissance", "nacimiento", "nascita"}) ||
           looseName(name).starts_with("dob") || looseName(name).ends_with("dob");
}

std::optional<Order> orderOf(const Column& column, std::span<const std::int64_t> rows) {
    std::int64_t rises = 0;
    std::int64_t falls = 0;
    std::int64_t known = 0;
    double last = NAN;
    for (const std::int64_t row : rows) {
        if (const double now = column.numbers[row]; std::isfinite(now)) {
            rises += now > last;
            falls += now < last;
            last = now;
            ++known;
        }
    }
    const auto [against, along] = std::minmax(rises, falls);
    if (along + 1 < fewestMoments || known * 10 < std::ssize(rows) * 9)
        return std::nullopt;
    // Series that lie one below the other step back once each, and late entries now and then.
    return against == 0 ? Order::Sorted : against * 8 <= along ? Order::SortedInStretches : Order::Shuffled;
}

/// Whether the dates are evenly spaced, and rows that follow each other in time have like targets.
bool carriesDrift(const Column& column, const LabelledRows& rows) {
    constexpr std::int64_t mostRows = 50'000;
    const std::int64_t step = 1 + rows.count() / mostRows;
    std::vector<std::pair<double, std::int64_t>> moments;
    for (std::int64_t at = 0; at < rows.count(); at += step)
        if (const double time = column.numbers[rows.selection.rows[at]]; std::isfinite(time))
            moments.emplace_back(time, at);
    if (std::ssize(moments) < 5 * fewestMoments)
        return false;
    std::ranges::sort(moments);
    std::map<std::int64_t, std::int64_t> gapsBySeconds;
    std::int64_t gaps = 0;
    double change = 0;
    for (std::size_t i = 1; i < moments.size(); ++i) {
        change += rows.targetGap(moments[i].second, moments[i - 1].second);
        if (const double gap = moments[i].first - moments[i - 1].first; gap > 0) {
            ++gapsBySeconds[std::llround(gap * 86'400)];
            ++gaps;
        }
    }
    // Thinning the rows makes even gaps uneven.
    const bool isEven = std::ranges::any_of(gapsBySeconds, [&](auto gap) { return 2 * step * gap.second >= gaps; });
    return gaps >= fewestMoments && isEven &&
           change < 0.5 * rows.usualTargetGap() * static_cast<double>(moments.size() - 1);
}

std::optional<Order> orderAsTime(const Column& column, const LabelledRows& rows) {
    if (namesBirth(column.name))
        return std::nullopt;
    if (column.kind == ColumnKind::Date) {
        // A time of day comes round again.
        if (std::ranges::none_of(column.numbers, [](double days) { return std::abs(days) >= 1; }))
            return std::nullopt;
        const std::optional<Order> order = orderOf(column, rows.selection.rows);
        return order == Order::Shuffled && !carriesDrift(column, rows) ? std::nullopt : order;
    }
    const bool isAbsolute = isOneOf(column.name, {"year", "yr", "date", "datetime", "timestamp", "unixtime", "ts"});
    const bool mayBeCyclic = isOneOf(column.name, {"time", "day", "week", "month", "quarter", "period", "timestep"});
    if (column.kind != ColumnKind::Number || (!isAbsolute && !mayBeCyclic))
        return std::nullopt;
    const std::optional<Order> order = orderOf(column, rows.selection.rows);
    return order == Order::Sorted || (isAbsolute && order == Order::SortedInStretches) ? order : std::nullopt;
}

} // namespace

std::optional<TimeLine> findTimeLine(const LabelledRows& rows) {
    std::optional<TimeLine> best;
    std::pair<Order, bool> bestRank;
    for (const Column& column : rows.selection.part.table->columns) {
        const std::optional<Order> order = &column == rows.target ? std::nullopt : orderAsTime(column, rows);
        if (!order)
            continue;
        if (const std::pair rank(*order, column.kind != ColumnKind::Date); !best || rank < bestRank) {
            best = {column.name, *order};
            bestRank = rank;
        }
    }
    return best;
}

} // namespace cairn
