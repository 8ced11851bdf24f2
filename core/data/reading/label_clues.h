#pragma once

#include "core/data/reading/column_cells.h"

namespace cairn::reading {

/// Up to this many different values, a column may be a scale such as 1, 2, 3, "4 or more".
constexpr std::int64_t mostLevels = 20;

/// Whether cells that pass for numbers are codes such as 01234, whose zeros are part of them.
bool holdsPaddedCodes(const TextCells& cells, const std::string& name);

/// Whether a few repeated cells are versions, among which 3.1 and 3.10 differ.
bool holdsVersions(const TextCells& cells);

/// Whether "none" or "inf" is a step on a short scale of numbers, and not a gap in it.
bool holdsWordsAsLevels(const TextCells& cells, std::span<const double> valueOfEntry);

enum class MeaningOfNa { Missing, ProbablyMissing, Label };

/// What NA means beside these labels: it is North America beside EU, and Namibia beside other countries.
MeaningOfNa meaningOfNa(const TextCells& cells, std::string_view spelling, const std::string& name);

} // namespace cairn::reading
