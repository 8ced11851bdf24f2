#include "core/data/selection.h"

#include "core/base/lists.h"

namespace cairn {

std::string_view splitName(Split split) {
    return split == Split::Fit ? "fit" : split == Split::Validation ? "validation" : "test";
}

Selection Selection::at(std::span<const std::int64_t> positions) const {
    Selection some{part, mapped(positions, [&](std::int64_t at) { return rows[at]; }), {}, inTime};
    if (!units.empty())
        some.units = mapped(positions, [&](std::int64_t at) { return units[at]; });
    return some;
}

Selection allRows(const Part& part) {
    return {part, rowsInOrder(part.rows())};
}

} // namespace cairn
