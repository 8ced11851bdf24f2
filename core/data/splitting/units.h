#pragma once

#include "core/data/selection.h"

#include <bit>
#include <cmath>

namespace cairn {

/// Rows that belong together: one subject's, one moment's, or the copies of one row.
struct Units {
    /// From 0 up to `count`, for each row.
    std::vector<std::int32_t> ofRow;
    std::int64_t count = 0;

    /// The rows that are not the first of their unit.
    std::int64_t repeats() const { return std::ssize(ofRow) - count; }
};

/// Spreads the bits, so that a sum of these tells rows apart.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
    constexpr std::uint64_t odd = 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * odd;
    bits = (bits ^ bits >> 32) * odd;
    return bits ^ bits >> 32;
}

/// The same for equal values, in whichever table. A missing cell gives 0.
std::vector<std::uint64_t> hashCells(const Column& column, std::span<const std::int64_t> rows);

inline std::uint64_t hashNumber(double number) {
    // Adding 0 makes -0 the same as 0.
    return std::isfinite(number) ? scrambled(~std::bit_cast<std::uint64_t>(number + 0.0)) : 0;
}

/// Numbered as they first appear. A hash of 0 is a unit of its own each time.
Units unitsOfEqual(std::span<const std::uint64_t> hashes);
/// Numbered as they rise. NaN comes before all others.
Units unitsInOrder(std::span<const double> moments);

} // namespace cairn
