#include "core/data/splitting/copies.h"

#include "core/base/lists.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cairn {
namespace {

/// A column's terms in the sums that are the rows' hashes. A column that is null stands for the target.
std::vector<std::uint64_t> termsOf(const Column* column, const Selection& some, std::span<const double> targets) {
    if (!column)
        return mapped(targets, hashNumber);
    std::vector<std::uint64_t> terms = hashCells(*column, some.rows);
    const std::uint64_t factor = XXH3_64bits(column->name.data(), column->name.size()) | 1;
    for (std::uint64_t& term : terms)
        term *= factor;
    return terms;
}

std::vector<std::uint64_t> hashRows(const LabelledRows& rows, const Selection& some, std::span<const double> targets) {
    std::vector<std::uint64_t> sums = termsOf(nullptr, some, targets);
    for (const Column* column : rows.inputs)
        std::ranges::transform(sums, termsOf(column, some, targets), sums.begin(), std::plus());
    if (const ImageSet* images = some.part.images.get()) {
        const std::int64_t size = elementCount(images->shape);
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += XXH3_64bits(images->pixels.data() + some.rows[i] * size, size);
    }
    return sums;
}

/// The chance that two of these are equal.
double chanceOfMatch(std::span<const std::uint64_t> terms) {
    constexpr std::size_t mostDraws = 2000;
    std::vector<std::uint64_t> drawn;
    for (std::size_t i = 0; i < terms.size(); i += 1 + terms.size() / mostDraws)
        drawn.push_back(terms[i]);
    std::ranges::sort(drawn);
    double matches = 0;
    double run = 0;
    for (std::size_t i = 1; i < drawn.size(); ++i)
        matches += run = drawn[i] == drawn[i - 1] ? run + 1 : 0;
    const auto count = static_cast<double>(drawn.size());
    return count < 2 ? 1 : (2 * matches + 1) / (count * (count - 1) + 1);
}

/// The repeats that chance would make, reckoned in two ways that allow for columns which depend on each other: from how
/// often distinct rows agree in each half of the inputs, and from how many of them differ in one column alone.
double repeatsByChance(const Units& identical, const LabelledRows& rows) {
    std::vector<std::int64_t> firsts;
    for (std::int64_t at = 0; at < rows.count(); ++at)
        if (identical.ofRow[at] == std::ssize(firsts))
            firsts.push_back(at);
    const Selection distinct = rows.selection.at(firsts);
    const std::vector<double> targets = mapped(firsts, [&](std::int64_t at) { return rows.targets[at]; });
    const std::vector<std::uint64_t> sums = hashRows(rows, distinct, targets);
    // Choosing rows by their hash keeps the equal ones together, so a share of them tells of all.
    const std::uint64_t thinning = std::bit_ceil(1 + sums.size() / 20'000);
    std::vector<const Column*> columns = rows.inputs;
    columns.push_back(nullptr);
    // The target is in neither, since the inputs may well settle it.
    std::vector halves(2, std::vector<std::uint64_t>(sums.size()));
    std::size_t done = 0;
    double nearMisses = 0;
    for (const Column* column : columns) {
        const std::vector<std::uint64_t> terms = termsOf(column, distinct, targets);
        std::vector<std::uint64_t> without;
        for (std::size_t i = 0; i < sums.size(); ++i)
            if (const std::uint64_t rest = sums[i] - terms[i]; (rest >> 40 & (thinning - 1)) == 0)
                without.push_back(rest);
        const double match = chanceOfMatch(terms);
        constexpr double mostOdds = 4;
        nearMisses += static_cast<double>(unitsOfEqual(without).repeats() * thinning) *
                      (match < 1 ? std::min(mostOdds, match / (1 - match)) : 0);
        if (std::vector<std::uint64_t>& half = halves[2 * done++ < rows.inputs.size() ? 0 : 1]; column)
            std::ranges::transform(half, terms, half.begin(), std::plus());
    }
    const double allMatch = chanceOfMatch(halves[0]) * chanceOfMatch(halves[1]);
    const auto count = static_cast<double>(rows.count());
    const double ifIndependent = count + std::expm1(-count * allMatch) / allMatch;
    return std::max(ifIndependent, nearMisses);
}

/// A few copies cannot move a score, unless they make up much of a rare class.
bool areEnough(const Units& identical, const LabelledRows& rows) {
    std::vector<std::int64_t> counts(rows.classes);
    std::vector<std::int64_t> repeats(rows.classes);
    for (std::int64_t at = 0, seen = 0; at < rows.count() && rows.classes > 0; ++at) {
        const auto label = static_cast<std::size_t>(rows.targets[at]);
        ++counts[label];
        ++(identical.ofRow[at] < seen ? repeats[label] : seen);
    }
    for (std::size_t label = 0; label < counts.size(); ++label)
        if (repeats[label] * 20 > counts[label])
            return true;
    return identical.repeats() * 200 > rows.count();
}

std::vector<std::uint64_t> hashSamples(const Samples& samples) {
    const std::size_t size = samples.rows > 0 ? samples.inputs.size() / samples.rows : 0;
    return mapped(rowsInOrder(samples.rows), [&](std::int64_t row) -> std::uint64_t {
        return XXH3_64bits_withSeed(samples.inputs.data() + row * size, size, hashNumber(samples.targets[row]));
    });
}

} // namespace

Units identicalRows(const LabelledRows& rows) {
    return unitsOfEqual(hashRows(rows, rows.selection, rows.targets));
}

bool areCopies(const Units& identical, const LabelledRows& rows) {
    if (!areEnough(identical, rows))
        return false;
    // One input, or a few settings that are tried over and over, repeat by their nature.
    constexpr std::int64_t mostTimes = 25;
    return rows.selection.part.images ||
           (rows.inputs.size() > 1 && identical.count * mostTimes >= rows.count() &&
            static_cast<double>(identical.repeats()) > 3 * (1 + repeatsByChance(identical, rows)));
}

std::int64_t countSharedRows(const Samples& fitted, const Samples& scored) {
    std::vector<std::uint64_t> hashes = hashSamples(fitted);
    extend(hashes, hashSamples(scored));
    const Units units = unitsOfEqual(hashes);
    const std::int32_t lastFitted = std::ranges::max(std::span(units.ofRow).first(fitted.rows));
    return std::ranges::count_if(std::span(units.ofRow).subspan(fitted.rows),
                                 [&](std::int32_t unit) { return unit <= lastFitted; });
}

double shareOfRepeats(const Samples& samples) {
    return static_cast<double>(unitsOfEqual(hashSamples(samples)).repeats()) / static_cast<double>(samples.rows);
}

} // namespace cairn
