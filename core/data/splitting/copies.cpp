#include "core/data/splitting/copies.h"

#include "core/base/lists.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cairn {
namespace {

/// Some of the rows, hashed as sums with a term for each column, so that one column can be taken out again.
class RowHasher {
public:
    RowHasher(const LabelledRows& rows, std::span<const std::int64_t> positions)
        : m_inputs(rows.inputs),
          m_images(rows.selection.part.images.get()),
          m_rows(mapped(positions, [&](std::int64_t at) { return rows.selection.rows[at]; })),
          m_targets(mapped(positions, [&](std::int64_t at) { return hashNumber(rows.targets[at]); })) {}

    /// The inputs, and then the target.
    std::size_t columns() const { return m_inputs.size() + 1; }

    std::vector<std::uint64_t> terms(std::size_t column) const {
        if (column == m_inputs.size())
            return m_targets;
        std::vector<std::uint64_t> terms = hashCells(*m_inputs[column], m_rows);
        for (std::uint64_t& term : terms)
            term *= scrambled(column + 1) | 1;
        return terms;
    }

    std::vector<std::uint64_t> sums(std::size_t firstColumn, std::size_t endColumn) const {
        std::vector<std::uint64_t> sums(m_rows.size());
        for (std::size_t column = firstColumn; column < endColumn; ++column)
            std::ranges::transform(sums, terms(column), sums.begin(), std::plus());
        return sums;
    }

    std::vector<std::uint64_t> wholeRows() const {
        std::vector<std::uint64_t> all = sums(0, columns());
        const std::int64_t size = m_images ? elementCount(m_images->shape) : 0;
        for (std::size_t i = 0; m_images && i < all.size(); ++i)
            all[i] += XXH3_64bits(m_images->pixels.data() + m_rows[i] * size, size);
        return all;
    }

private:
    const std::vector<const Column*>& m_inputs;
    const ImageSet* m_images;
    std::vector<std::int64_t> m_rows;
    std::vector<std::uint64_t> m_targets;
};

std::vector<std::uint64_t> hashRows(const LabelledRows& rows, std::span<const std::int64_t> positions) {
    // A block at a time, so that the sums stay in the cache while each column is added.
    constexpr std::size_t blockRows = 16'384;
    std::vector<std::uint64_t> hashes;
    hashes.reserve(positions.size());
    for (std::size_t first = 0; first < positions.size(); first += blockRows)
        extend(hashes,
               RowHasher(rows, positions.subspan(first, std::min(blockRows, positions.size() - first))).wholeRows());
    return hashes;
}

/// The chance that two of these are equal. It is never quite 0.
double chanceOfMatch(std::vector<std::uint64_t> drawn) {
    std::ranges::sort(drawn);
    double matches = 0;
    double run = 0;
    for (std::size_t i = 1; i < drawn.size(); ++i)
        matches += run = drawn[i] == drawn[i - 1] ? run + 1 : 0;
    const auto count = static_cast<double>(drawn.size());
    return (2 * matches + 1) / (count * (count - 1) + 1);
}

/// About how many of these rows would repeat another, but for one column.
double repeatsWithout(std::span<const std::uint64_t> sums, std::span<const std::uint64_t> terms) {
    // Choosing rows by their hash keeps the equal ones together, so a share of them tells of all.
    const std::uint64_t thinning = std::bit_ceil(1 + sums.size() / 20'000);
    std::vector<std::uint64_t> rests;
    for (std::size_t i = 0; i < sums.size(); ++i)
        if (const std::uint64_t rest = sums[i] - terms[i]; (rest >> 40 & (thinning - 1)) == 0)
            rests.push_back(rest);
    return static_cast<double>(unitsOfEqual(rests).repeats() * thinning);
}

/// The repeats that chance would make, reckoned in two ways that allow for columns which depend on each other: from how
/// often distinct rows agree in each half of the inputs, and from how many of them differ in one column alone.
double repeatsByChance(const Units& identical, const LabelledRows& rows) {
    constexpr std::int64_t mostDraws = 2000;
    std::vector<std::int64_t> distinct;
    std::vector<std::int64_t> drawn;
    for (std::int64_t at = 0; at < rows.count(); ++at)
        if (identical.ofRow[at] == std::ssize(distinct))
            distinct.push_back(at);
    for (std::int64_t i = 0; i < identical.count; i += 1 + identical.count / mostDraws)
        drawn.push_back(distinct[i]);
    const RowHasher sample(rows, drawn);

    // The target is in neither half, since the inputs may well settle it.
    const std::size_t middle = rows.inputs.size() / 2;
    const double allMatch =
        chanceOfMatch(sample.sums(0, middle)) * chanceOfMatch(sample.sums(middle, rows.inputs.size()));
    const auto count = static_cast<double>(rows.count());
    const double byHalves = count + std::expm1(-count * allMatch) / allMatch;

    std::optional<RowHasher> all;
    std::vector<std::uint64_t> sums;
    double byNearMisses = 0;
    for (std::size_t column = 0; column < sample.columns(); ++column) {
        constexpr double mostOdds = 4;
        const double match = chanceOfMatch(sample.terms(column));
        const double odds = match < 1 ? std::min(mostOdds, match / (1 - match)) : 0;
        // Not worth counting where even all the rows would add next to nothing.
        if (odds * count * static_cast<double>(sample.columns()) * 10 < static_cast<double>(identical.repeats()))
            continue;
        if (!all)
            sums = all.emplace(rows, distinct).wholeRows();
        byNearMisses += odds * repeatsWithout(sums, all->terms(column));
    }
    return std::max(byHalves, byNearMisses);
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
    return unitsOfEqual(hashRows(rows, rowsInOrder(rows.count())));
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
