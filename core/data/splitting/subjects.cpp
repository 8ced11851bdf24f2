#include "core/data/splitting/subjects.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/data/reading/column_clues.h"
#include "core/data/splitting/units.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::int64_t fewestIndividuals = 5;
/// Fewer values of anything else are likelier a category.
constexpr std::int64_t fewestOthers = 20;

using Pairs = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// patient, subject_id, CustomerNo; but not patient_age or customer_type.
bool namesIndividuals(const std::string& name) {
    static const QRegularExpression individual(
        "^(mrn|(patient|subject|subj|participant|person|individual|respondent|volunteer|proband|user|customer|client|"
        "student|pupil|employee|speaker|author|writer|player|athlete|donor|animal|mouse|rat)"
        "\\W?(id|identifier|no|nr|nbr|num|number|code|key|name)?)\\W?$");
    return QString::fromStdString(looseName(name)).contains(individual);
}

bool namesCategory(const std::string& name) {
    return mentions(name, {"categor", "type", "class", "status", "kind", "genre", "brand", "colo", "region", "country",
                           "state", "city", "district", "zone", "zip", "post", "depart", "level"});
}

bool isWhole(const Column& column, std::span<const std::int64_t> rows) {
    return column.kind != ColumnKind::Number || std::ranges::none_of(rows, [&](std::int64_t row) {
               return std::abs(column.numbers[row] - std::trunc(column.numbers[row])) > 0;
           });
}

/// The mean squared difference, or the share of pairs with different labels.
double meanGap(const Column& column, const Pairs& pairs) {
    double sum = 0;
    for (const auto& [first, second] : pairs) {
        const double gap = column.kind == ColumnKind::Category
                               ? static_cast<double>(column.codes[first] != column.codes[second])
                               : column.numbers[first] - column.numbers[second];
        sum += std::isnan(gap) ? 0 : gap * gap;
    }
    return sum / static_cast<double>(pairs.size());
}

/// Whether rows with one value of `key` are near twins in most of the measurements that vary among them. They are set
/// against rows with the next value, so that a quantity on which the others depend does not pass.
bool marksTwins(const Column& key, std::span<const std::int64_t> rows, std::vector<const Column*> others) {
    std::erase(others, &key);
    const std::vector<std::uint64_t> hashes = hashCells(key, rows);
    std::vector<std::tuple<double, std::uint64_t, std::int64_t>> sorted;
    for (std::size_t i = 0; i < rows.size(); ++i)
        if (hashes[i] != 0)
            sorted.emplace_back(key.kind == ColumnKind::Number ? key.numbers[rows[i]] : static_cast<double>(hashes[i]),
                                scrambled(i), rows[i]);
    std::ranges::sort(sorted);
    Pairs same;
    Pairs next;
    constexpr std::size_t mostPairs = 1500;
    for (std::size_t i = 1; i < sorted.size(); ++i)
        if (Pairs& pairs = std::get<0>(sorted[i]) == std::get<0>(sorted[i - 1]) ? same : next; pairs.size() < mostPairs)
            pairs.emplace_back(std::get<2>(sorted[i - 1]), std::get<2>(sorted[i]));
    // Copies of a row agree in everything, and say nothing about this column.
    std::erase_if(same, [&](const auto& pair) {
        return std::ranges::all_of(others, [one = Pairs{pair}](auto* column) { return meanGap(*column, one) == 0; });
    });
    if (std::ssize(same) < fewestOthers || std::ssize(next) + 1 < fewestOthers)
        return false;
    int varying = 0;
    int alike = 0;
    for (const Column* column : others) {
        const double within = meanGap(*column, same);
        varying += within > 0;
        alike += within > 0 && within < 0.2 * meanGap(*column, next);
    }
    return alike >= 3 && 3 * alike >= 2 * varying;
}

bool settlesTarget(const Units& units, const LabelledRows& rows) {
    std::vector<std::int64_t> firsts(units.count, -1);
    double gaps = 0;
    for (std::int64_t at = 0; at < rows.count(); ++at) {
        std::int64_t& first = firsts[units.ofRow[at]];
        first = first < 0 ? at : first;
        gaps += rows.targetGap(at, first);
    }
    return gaps < 0.05 * rows.usualTargetGap() * static_cast<double>(units.repeats());
}

} // namespace

std::optional<Subjects> findSubjects(const LabelledRows& rows) {
    // An id stands near the front, and these bounds keep the search quick in a table of any size.
    constexpr std::size_t mostColumns = 24;
    constexpr std::size_t mostRows = 8000;
    const std::vector<std::int64_t>& all = rows.selection.rows;
    const auto sample = std::span(all).first(std::min(all.size(), mostRows));
    std::vector<const Column*> measurements;
    for (std::size_t i = 0; i < rows.inputs.size(); i += 1 + rows.inputs.size() / mostColumns)
        measurements.push_back(rows.inputs[i]);

    std::optional<Subjects> best;
    std::size_t position = 0;
    for (const Column& column : rows.selection.part.table->columns) {
        const bool isNearFront = position++ < mostColumns;
        const bool isIndividual = namesIndividuals(column.name);
        const bool isId = column.kind == ColumnKind::Identifier || reading::isIdentifierName(column.name);
        if (&column == rows.target || column.kind == ColumnKind::Date || namesCategory(column.name) ||
            !(isIndividual || isId || isNearFront) || !isWhole(column, sample))
            continue;
        const auto hasTwins = [&] { return marksTwins(column, sample, measurements); };
        if (!isIndividual && !isId && !hasTwins())
            continue;
        const Units units = unitsOfEqual(hashCells(column, all));
        const std::int64_t named = units.count - column.missing;
        if (named < (isIndividual ? fewestIndividuals : fewestOthers) ||
            units.repeats() * (isIndividual ? 100 : 20) < rows.count())
            continue;
        // A shop's id or a product's, with hundreds of unlike rows each, is a category by another name.
        constexpr std::int64_t mostRowsEach = 50;
        if (isId && !isIndividual && rows.count() > mostRowsEach * units.count && !hasTwins())
            continue;
        // Of patients and their visits, the patients.
        if (!best || std::pair(!isIndividual, units.count) < std::pair(!best->areIndividuals, best->count))
            best = {column.name, units.count, isIndividual, settlesTarget(units, rows)};
    }
    return best;
}

} // namespace cairn
