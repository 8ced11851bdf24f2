#include "core/data/splitting/units.h"

#include "core/base/lists.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace cairn {
namespace {

std::uint64_t hashText(std::string_view text) {
    return text.empty() ? 0 : XXH3_64bits(text.data(), text.size());
}

} // namespace

std::vector<std::uint64_t> hashCells(const Column& column, std::span<const std::int64_t> rows) {
    switch (column.kind) {
    case ColumnKind::Number:
    case ColumnKind::Date:
        return mapped(rows, [numbers = column.numbers.data()](std::int64_t row) { return hashNumber(numbers[row]); });
    case ColumnKind::Category:
        return mapped(rows, [&, labels = mapped(column.labels, hashText)](std::int64_t row) {
            return column.codes[row] < 0 ? 0 : labels[column.codes[row]];
        });
    case ColumnKind::Identifier:
    case ColumnKind::Text:
        return mapped(rows, [&](std::int64_t row) { return hashText(column.texts[row]); });
    case ColumnKind::Empty:
        break;
    }
    return std::vector<std::uint64_t>(rows.size());
}

Units unitsOfEqual(std::span<const std::uint64_t> hashes) {
    // Open addressing, since a node for each of a million rows would cost a tenth of reading them.
    std::vector<std::int32_t> firstRows(std::bit_ceil(2 * hashes.size() + 1), -1);
    const std::size_t mask = firstRows.size() - 1;
    Units units{std::vector<std::int32_t>(hashes.size())};
    for (std::size_t row = 0; row < hashes.size(); ++row) {
        std::size_t slot = hashes[row] & mask;
        while (firstRows[slot] >= 0 && hashes[firstRows[slot]] != hashes[row])
            slot = (slot + 1) & mask;
        if (firstRows[slot] >= 0) {
            units.ofRow[row] = units.ofRow[firstRows[slot]];
            continue;
        }
        units.ofRow[row] = static_cast<std::int32_t>(units.count++);
        if (hashes[row] != 0)
            firstRows[slot] = static_cast<std::int32_t>(row);
    }
    return units;
}

Units unitsInOrder(std::span<const double> moments) {
    std::vector<std::pair<double, std::size_t>> sorted;
    sorted.reserve(moments.size());
    for (const double moment : moments)
        sorted.emplace_back(std::isnan(moment) ? -HUGE_VAL : moment, sorted.size());
    if (!std::ranges::is_sorted(sorted))
        std::ranges::sort(sorted);
    Units units{std::vector<std::int32_t>(moments.size())};
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        units.count += i == 0 || sorted[i].first != sorted[i - 1].first;
        units.ofRow[sorted[i].second] = static_cast<std::int32_t>(units.count - 1);
    }
    return units;
}

} // namespace cairn
