#include "core/data/splitting/copies.h"

#include "core/base/lists.h"
#include "core/platform/parallel.h"

#include <xxhash.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <unordered_map>

namespace cairn {
namespace {

/// Some of the rows, hashed as sums with a term for each column, so that one column can be taken out again.
class RowHasher {
public:
    RowHasher(const LabelledRows& rows, std::span<const std::int64_t> positions)
        : m_inputs(rows.inputs),
          m_pieces(rows.pieces),
          m_images(rows.selection.part.images.get()),
          m_rows(mapped(positions, [&](std::int64_t at) { return rows.selection.rows[at]; })),
          m_targets(mapped(positions, [&](std::int64_t at) { return hashNumber(rows.targets[at]); })) {}

    /// The inputs, and then the target.
    std::size_t columns() const { return m_inputs.size() + m_pieces.size() + 1; }

    std::vector<std::uint64_t> terms(std::size_t column) const {
        if (column + 1 == columns())
            return m_targets;
        std::vector<std::uint64_t> terms = column < m_inputs.size() ? hashCells(*m_inputs[column], m_rows)
                                                                    : hashPiece(m_pieces[column - m_inputs.size()]);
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
    std::vector<std::uint64_t> hashPiece(const RowPiece& piece) const {
        return mapped(m_rows, [&](std::int64_t row) -> std::uint64_t {
            return XXH3_64bits(piece.first + row * piece.stride, piece.size);
        });
    }

    const std::vector<const Column*>& m_inputs;
    const std::vector<RowPiece>& m_pieces;
    const ImageSet* m_images;
    std::vector<std::int64_t> m_rows;
    std::vector<std::uint64_t> m_targets;
};

std::vector<std::uint64_t> hashRows(const LabelledRows& rows) {
    // A block at a time, so that the sums stay in the cache while each column is added.
    constexpr std::int64_t blockRows = 16'384;
    const std::vector<std::int64_t> positions = rowsInOrder(rows.count());
    std::vector<std::uint64_t> hashes(positions.size());
    forEachInParallel((rows.count() + blockRows - 1) / blockRows, {}, [&](std::int64_t block) {
        const std::int64_t first = block * blockRows;
        const RowHasher hasher(rows, std::span(positions).subspan(first, std::min(blockRows, rows.count() - first)));
        std::ranges::copy(hasher.wholeRows(), hashes.begin() + first);
    });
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

std::vector<std::int64_t> evenlySpaced(std::span<const std::int64_t> positions, std::size_t most) {
    std::vector<std::int64_t> some;
    for (std::size_t i = 0; i < positions.size(); i += 1 + positions.size() / most)
        some.push_back(positions[i]);
    return some;
}

/// For each of `asked`, whether it differs from every other of the `distinct` rows in more than one column.
std::vector<bool> whichStandApart(const RowHasher& asked, const RowHasher& distinct) {
    const std::vector<std::uint64_t> askedSums = asked.wholeRows();
    const std::vector<std::uint64_t> sums = distinct.wholeRows();
    std::vector apart(askedSums.size(), true);
    for (std::size_t column = 0; column < asked.columns(); ++column) {
        std::vector<std::uint64_t> askedRests = asked.terms(column);
        std::ranges::transform(askedSums, askedRests, askedRests.begin(), std::minus());
        std::unordered_map<std::uint64_t, std::int64_t> rowsWithRest;
        // Nearly every row is ruled out by this, and needs no look-up.
        std::bitset<1 << 16> isPossible;
        for (const std::uint64_t rest : askedRests) {
            rowsWithRest[rest] = 0;
            isPossible.set(rest >> 48);
        }
        const std::vector<std::uint64_t> terms = distinct.terms(column);
        for (std::size_t i = 0; i < sums.size(); ++i)
            if (const std::uint64_t rest = sums[i] - terms[i]; isPossible[rest >> 48] && rowsWithRest.contains(rest))
                ++rowsWithRest[rest];
        for (std::size_t i = 0; i < apart.size(); ++i)
            apart[i] = apart[i] && rowsWithRest[askedRests[i]] == 1;
    }
    return apart;
}

/// Chance is judged in two ways that allow for columns which depend on each other. How often distinct rows agree in
/// each half of the inputs tells how many repeats it would make. And it repeats the commonplace rows, which have near
/// neighbours, whereas copying takes any row.
bool exceedChance(const Units& identical, const LabelledRows& rows) {
    std::vector<std::int64_t> distinct;
    std::vector<bool> isRepeated(identical.count);
    for (std::int64_t at = 0; at < rows.count(); ++at) {
        if (identical.ofRow[at] == std::ssize(distinct))
            distinct.push_back(at);
        else
            isRepeated[identical.ofRow[at]] = true;
    }
    std::vector<std::int64_t> asked = evenlySpaced(distinct, 2000);
    const RowHasher sample(rows, asked);
    // The target is in neither half, since the inputs may well settle it.
    const std::size_t middle = rows.inputCount() / 2;
    const double allMatch =
        chanceOfMatch(sample.sums(0, middle)) * chanceOfMatch(sample.sums(middle, rows.inputCount()));
    const auto count = static_cast<double>(rows.count());
    if (static_cast<double>(identical.repeats()) <= 3 * (1 + count + std::expm1(-count * allMatch) / allMatch))
        return false;
    // Where no two of thousands of rows agree in either half, none has a near neighbour.
    if (allMatch < 1e-12)
        return true;

    const std::int64_t anyRows = std::ssize(asked);
    std::vector<std::int64_t> repeated = distinct;
    std::erase_if(repeated, [&](std::int64_t at) { return !isRepeated[identical.ofRow[at]]; });
    extend(asked, evenlySpaced(repeated, 1000));
    const std::vector<bool> apart = whichStandApart({rows, asked}, {rows, distinct});
    const auto shareApart = [&](std::int64_t first, std::int64_t end) {
        return static_cast<double>(std::count(apart.begin() + first, apart.begin() + end, true)) /
               static_cast<double>(end - first);
    };
    return shareApart(anyRows, std::ssize(asked)) > std::max(0.2, 0.7 * shareApart(0, anyRows));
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
    return mapped(rowsInOrder(samples.rows), [&](std::int64_t row) {
        std::uint64_t hash = hashNumber(samples.targets()[row]);
        for (const Field& input : samples.inputs) {
            const std::size_t size = input.values.size() / samples.rows;
            hash = XXH3_64bits_withSeed(input.values.data() + row * size, size, hash);
        }
        return hash;
    });
}

} // namespace

Units identicalRows(const LabelledRows& rows) {
    return unitsOfEqual(hashRows(rows));
}

bool areCopies(const Units& identical, const LabelledRows& rows) {
    if (!areEnough(identical, rows))
        return false;
    // One input, or a few settings that are tried over and over, repeat by their nature.
    constexpr std::int64_t mostTimes = 25;
    return rows.selection.part.images ||
           (rows.inputCount() > 1 && identical.count * mostTimes >= rows.count() && exceedChance(identical, rows));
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
