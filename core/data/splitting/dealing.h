#pragma once

#include "core/data/splitting/labelled_rows.h"

namespace cairn {

/// By Split: positions among the rows that were dealt.
using Dealt = std::array<std::vector<std::int64_t>, 3>;

/// Deals whole units into the three parts, as near to their shares as the units allow.
Dealt deal(const LabelledRows& rows, SplitRule::Kind kind, const std::array<double, 3>& shares, std::int64_t seed);

/// The positions of `count` of these fit rows: the latest in time, some of each class, or else the first.
std::vector<std::int64_t> fewer(const LabelledRows& fit, SplitRule::Kind kind, std::int64_t count);

} // namespace cairn
