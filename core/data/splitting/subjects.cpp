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

constexpr std::int64_t fewestSubjects = 5;
/// Fewer values than this are likelier a category, unless the name or the rows say otherwise.
constexpr std::int64_t many = 20;

using Pairs = std::vector<std::pair<std::int64_t, std::int64_t>>;

/// patient, subject_id, CustomerNo; but not patient_age or customer_type.
bool namesIndividuals(const std::string& name) {
    static const QRegularExpression individual(
        R"(^(mrn|u?subjid|ptid|(patient(en)?|paciente|paziente|subject|subj|sujet|participant|person|individual|respondent|)"
        R"(volunteer|proband|user|customer|client|member|student|pupil|child|employee|driver|speaker|author|writer|player|)"
        R"(athlete|donor|animal|mouse|rat)\W?(id|identifier|no|nr|nbr|num|number|code|key|name|label)?)\W?$)");
    return QString::fromStdString(looseName(name)).contains(individual);
}

bool namesId(const Column& column) {
    static const QRegularExpression shortened("^[A-Z]+ID$|^([cefrs]|hh)id$");
    return column.kind == ColumnKind::Identifier || reading::isIdentifierName(column.name) ||
           QString::fromStdString(column.name).contains(shortened);
}

bool namesCategory(const std::string& name) {
    return reading::hasWord(name, {"category", "type",   "class",   "status",  "kind",     "genre",      "brand",
                                   "color",    "colour", "region",  "country", "state",    "city",       "district",
                                   "zone",     "zip",    "zipcode", "postal",  "postcode", "department", "level"});
}

/// Plain words, such as cat and dog, and not numbers or codes.
bool holdsWords(const Column& column) {
    return column.kind == ColumnKind::Category && std::ranges::none_of(column.labels, [](const std::string& label) {
               return std::ranges::any_of(label, isDigit);
           });
}

bool isWhole(const Column& column, std::span<const std::int64_t> rows) {
    return column.kind != ColumnKind::Number || std::ranges::none_of(rows, [&](std::int64_t row) {
               return std::abs(column.numbers[row] - std::trunc(column.numbers[row])) > 0;
           });
}

/// The mean squared difference, or the share of pairs with different labels.
double meanGap(const Column& column, std::span<const Pairs::value_type> pairs) {
    double sum = 0;
    for (const auto& [first, second] : pairs) {
        const double gap = column.kind == ColumnKind::Category
                               ? static_cast<double>(column.codes[first] != column.codes[second])
                               : column.numbers[first] - column.numbers[second];
        sum += std::isnan(gap) ? 0 : gap * gap;
    }
    return sum / static_cast<double>(pairs.size());
}

/// What the rows with one value of a column share, beyond what they share with rows of the next value. So a quantity on
/// which the others depend shows nothing.
struct Likeness {
    /// Most of the inputs that vary among them hardly do.
    bool areTwins = false;
    /// The target hardly varies among them, or not at all.
    bool settleTarget = false;
    bool fixTarget = false;
    /// The inputs that hardly vary, or not at all.
    int alikeInputs = 0;
};

Likeness likenessBy(const Column& key, const LabelledRows& rows, std::int64_t count,
                    std::vector<const Column*> others) {
    std::erase(others, &key);
    const auto sample = std::span(rows.selection.rows).first(count);
    const std::vector<std::uint64_t> hashes = hashCells(key, sample);
    std::vector<std::tuple<double, std::uint64_t, std::int64_t>> sorted;
    for (std::int64_t at = 0; at < count; ++at)
        if (hashes[at] != 0)
            sorted.emplace_back(key.kind == ColumnKind::Number ? key.numbers[sample[at]]
                                                               : static_cast<double>(hashes[at]),
                                scrambled(at), at);
    std::ranges::sort(sorted);
    // For pairs with the same value, and then for those with the next: their rows, and the sum of their targets' gaps.
    std::array<Pairs, 2> pairs;
    std::array<double, 2> targetGaps{};
    constexpr std::size_t mostPairs = 1500;
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        const std::size_t kind = std::get<0>(sorted[i]) == std::get<0>(sorted[i - 1]) ? 0 : 1;
        if (pairs[kind].size() == mostPairs || (kind == 0 && i % (1 + sorted.size() / mostPairs) != 0))
            continue;
        const auto [first, second] = std::pair(std::get<2>(sorted[i - 1]), std::get<2>(sorted[i]));
        const std::pair pair(sample[first], sample[second]);
        // Copies of a row agree in everything, and say nothing about this column.
        if (kind == 0 && std::ranges::all_of(others, [&](auto* column) { return meanGap(*column, {&pair, 1}) == 0; }) &&
            rows.targetGap(first, second) == 0)
            continue;
        pairs[kind].push_back(pair);
        targetGaps[kind] += rows.targetGap(first, second);
    }
    const auto& [same, next] = pairs;
    Likeness likeness;
    if (std::ssize(same) < many || std::ssize(next) + 1 < fewestSubjects)
        return likeness;
    int varying = 0;
    int varyingLittle = 0;
    for (const Column* column : others) {
        const double within = meanGap(*column, same);
        const bool isAlike = within < 0.2 * meanGap(*column, next);
        likeness.alikeInputs += isAlike;
        varying += within > 0;
        varyingLittle += within > 0 && isAlike;
    }
    likeness.areTwins = varyingLittle >= 3 && 3 * varyingLittle >= 2 * varying;
    const double within = targetGaps[0] / static_cast<double>(same.size());
    const double between = targetGaps[1] / static_cast<double>(next.size());
    likeness.settleTarget = within < 0.05 * between && between > 0.25 * rows.usualTargetGap();
    likeness.fixTarget = likeness.settleTarget && (rows.classes > 0 || within == 0);
    return likeness;
}

/// Whether all the rows of each `inner` unit lie in one `outer` unit.
bool nestsIn(const Units& inner, const Units& outer) {
    std::vector<std::int32_t> homes(inner.count, -1);
    for (std::size_t row = 0; row < inner.ofRow.size(); ++row) {
        std::int32_t& home = homes[inner.ofRow[row]];
        if (home >= 0 && home != outer.ofRow[row])
            return false;
        home = outer.ofRow[row];
    }
    return true;
}

struct Candidate {
    Subjects subjects;
    Units units;
    bool isNamed = false;

    /// Of patients and their visits, the patients; of patients and the clinics that they move between, the patients
    /// too.
    bool beats(const Candidate& other) const {
        const auto rankOf = [](const Candidate& one) {
            return std::tuple(one.subjects.areIndividuals, one.isNamed, one.subjects.settleTarget);
        };
        if (rankOf(*this) != rankOf(other))
            return rankOf(*this) > rankOf(other);
        if (!isNamed || units.count == other.units.count)
            return false;
        return units.count < other.units.count ? nestsIn(other.units, units) : !nestsIn(units, other.units);
    }
};

std::optional<Candidate> consider(const Column& column, bool isNearFront, const LabelledRows& rows,
                                  const std::vector<const Column*>& measurements) {
    constexpr std::int64_t mostRows = 8000;
    const std::int64_t sampled = std::min(rows.count(), mostRows);
    const bool isIndividual = namesIndividuals(column.name);
    const bool isId = isIndividual || (namesId(column) && !namesCategory(column.name));
    if (&column == rows.target || column.kind == ColumnKind::Date || !(isId || isNearFront) ||
        !isWhole(column, std::span(rows.selection.rows).first(sampled)))
        return std::nullopt;
    const Likeness likeness = likenessBy(column, rows, sampled, measurements);
    const bool areAlike = (likeness.areTwins && !namesCategory(column.name)) ||
                          (likeness.fixTarget && (isId || likeness.alikeInputs >= 2));
    if (!isId && !areAlike)
        return std::nullopt;
    Units units = unitsOfEqual(hashCells(column, rows.selection.rows));
    const std::int64_t values = units.count - column.missing;
    const bool isSure = isId && (areAlike || (isIndividual && !holdsWords(column)));
    // An id that many unlike rows share, as a product's or an occupation's, is a category by another name.
    constexpr std::int64_t mostRowsEach = 12;
    if (values < (isSure ? fewestSubjects : many) || units.repeats() * (isIndividual ? 100 : 20) < rows.count() ||
        (!isIndividual && !areAlike && rows.count() > mostRowsEach * units.count))
        return std::nullopt;
    return Candidate{{column.name, units.count, isIndividual, likeness.settleTarget}, std::move(units), isId};
}

} // namespace

std::optional<Subjects> findSubjects(const LabelledRows& rows) {
    // An id stands near the front, and this bound keeps the search quick in a table of any width.
    constexpr std::size_t mostColumns = 24;
    std::vector<const Column*> measurements;
    for (std::size_t i = 0; i < rows.inputs.size(); i += 1 + rows.inputs.size() / mostColumns)
        measurements.push_back(rows.inputs[i]);
    std::optional<Candidate> best;
    std::size_t position = 0;
    for (const Column& column : rows.selection.part.table->columns)
        if (std::optional<Candidate> found = consider(column, position++ < mostColumns, rows, measurements);
            found && (!best || found->beats(*best)))
            best = std::move(found);
    return best ? std::optional(best->subjects) : std::nullopt;
}

} // namespace cairn
