#pragma once

#include "core/data/source.h"

namespace cairn {

enum class Split { Fit, Validation, Test };

std::string_view splitName(Split split);

/// Some rows of a part, in the order in which they are used.
struct Selection {
    Part part;
    std::vector<std::int64_t> rows;
    /// For each of `rows`, a number that it shares with the rows of its subject, its copies or its moment.
    /// Empty where each row stands alone.
    std::vector<std::int32_t> units;
    /// The units rise with time.
    bool inTime = false;

    /// Those at these positions.
    Selection at(std::span<const std::int64_t> positions) const;
};

Selection allRows(const Part& part);

} // namespace cairn
