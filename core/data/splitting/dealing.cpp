#include "core/data/splitting/dealing.h"

#include "core/base/lists.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace cairn {
namespace {

using Kind = SplitRule::Kind;

struct Unit {
    std::int32_t rows = 0;
    /// Its rarest class, so that the few subjects who have that one are shared out.
    std::int32_t stratum = -1;
    Split part = Split::Fit;
};

/// The order of `torch.randperm(count, generator=torch.Generator().manual_seed(seed))`.
std::vector<std::int64_t> seededPermutation(std::int64_t count, std::int64_t seed) {
    std::mt19937 engine(static_cast<std::uint32_t>(seed));
    std::vector<std::int64_t> order = rowsInOrder(count);
    for (std::int64_t i = 0; i + 1 < count; ++i)
        std::swap(order[i], order[i + static_cast<std::int64_t>(engine()) % (count - i)]);
    return order;
}

std::vector<std::int64_t> rowsOfClasses(const LabelledRows& rows) {
    std::vector<std::int64_t> counts(rows.classes);
    for (const double label : rows.targets)
        ++counts[static_cast<std::size_t>(label)];
    return counts;
}

/// For each class, its place from the rarest to the commonest.
std::vector<std::int32_t> strataOfClasses(const LabelledRows& rows) {
    const std::vector<std::int64_t> counts = rowsOfClasses(rows);
    std::vector<std::int64_t> rarestFirst = rowsInOrder(rows.classes);
    std::ranges::stable_sort(rarestFirst, {}, [&](std::int64_t label) { return counts[label]; });
    std::vector<std::int32_t> strata(counts.size());
    for (std::int32_t place = 0; place < rows.classes; ++place)
        strata[rarestFirst[place]] = place;
    return strata;
}

/// Takes the test rows and then the validation rows from the end of each stratum. What rounding gives or takes in one
/// is made up in the next, so the totals are exact where the units are single rows.
void assignParts(std::span<Unit> inOrder, std::int64_t strata, const std::array<double, 3>& shares, std::int64_t rows) {
    std::vector<std::vector<Unit*>> members(strata);
    for (Unit& unit : inOrder)
        members[unit.stratum].push_back(&unit);
    const auto due = [total = shares[0] + shares[1] + shares[2], &shares](std::int64_t among, std::size_t part) {
        return std::llround(static_cast<double>(among) / total * shares[part]);
    };
    std::array<std::int64_t, 3> given{};
    std::int64_t passed = 0;
    for (std::vector<Unit*>& left : members) {
        for (const Unit* unit : left)
            passed += unit->rows;
        for (const Split split : {Split::Test, Split::Validation}) {
            const auto part = static_cast<std::size_t>(split);
            // Fit comes first where there are too few for all, and then validation.
            const std::size_t kept = split == Split::Test && shares[1] > 0 ? 2 : 1;
            for (bool isFirst = true; left.size() > kept; isFirst = false) {
                Unit& unit = *left.back();
                const bool isOwedOne = isFirst && given[part] < due(rows, part);
                if (!isOwedOne && 2 * given[part] + unit.rows > 2 * due(passed, part))
                    break;
                unit.part = split;
                given[part] += unit.rows;
                left.pop_back();
            }
        }
    }
}

} // namespace

Dealt deal(const LabelledRows& rows, Kind kind, const std::array<double, 3>& shares, std::int64_t seed) {
    const std::vector<std::int32_t>& unitOfRow = rows.selection.units;
    const std::int64_t count = unitOfRow.empty() ? rows.count() : std::ranges::max(unitOfRow) + 1;
    const std::vector<std::int64_t> order = kind == Kind::Time ? rowsInOrder(count) : seededPermutation(count, seed);
    std::vector<std::int32_t> placeOfUnit(count);
    for (std::int32_t place = 0; place < count; ++place)
        placeOfUnit[order[place]] = place;
    const auto placeOf = [&](std::int64_t at) { return placeOfUnit[unitOfRow.empty() ? at : unitOfRow[at]]; };

    const bool byClass = rows.classes > 0 && (kind == Kind::Class || kind == Kind::Group);
    const std::vector<std::int32_t> strata = byClass ? strataOfClasses(rows) : std::vector<std::int32_t>{0};
    std::vector<Unit> units(count);
    for (std::int64_t at = 0; at < rows.count(); ++at) {
        Unit& unit = units[placeOf(at)];
        const std::int32_t stratum = strata[byClass ? static_cast<std::size_t>(rows.targets[at]) : 0];
        unit.stratum = unit.rows++ == 0 ? stratum : std::min(unit.stratum, stratum);
    }
    assignParts(units, std::ssize(strata), shares, rows.count());

    // Each part lists its units in their order, and the rows of a unit in the file's.
    std::array<std::int32_t, 3> sizes{};
    std::vector<std::int32_t> nextSlots = mapped(
        units, [&](const Unit& unit) { return (sizes[static_cast<std::size_t>(unit.part)] += unit.rows) - unit.rows; });
    Dealt dealt;
    for (std::size_t part = 0; part < dealt.size(); ++part)
        dealt[part].resize(sizes[part]);
    for (std::int64_t at = 0; at < rows.count(); ++at)
        dealt[static_cast<std::size_t>(units[placeOf(at)].part)][nextSlots[placeOf(at)]++] = at;
    return dealt;
}

std::vector<std::int64_t> fewer(const LabelledRows& fit, Kind kind, std::int64_t count) {
    std::vector<std::int64_t> positions = rowsInOrder(fit.count());
    if (kind == Kind::Time) {
        std::ranges::stable_sort(positions, std::greater(), [&](std::int64_t at) { return fit.selection.units[at]; });
    } else if (kind == Kind::Class) {
        const std::vector<std::int64_t> counts = rowsOfClasses(fit);
        std::vector<double> seen(counts.size());
        const std::vector<double> shareOfClass = mapped(fit.targets, [&](double target) {
            const auto label = static_cast<std::size_t>(target);
            return seen[label]++ / static_cast<double>(counts[label]);
        });
        std::ranges::stable_sort(positions, {}, [&](std::int64_t at) { return shareOfClass[at]; });
    }
    positions.resize(count);
    std::ranges::sort(positions);
    return positions;
}

} // namespace cairn
