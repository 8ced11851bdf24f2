#pragma once

#include "core/base/samples.h"
#include "core/data/splitting/labelled_rows.h"
#include "core/data/splitting/units.h"

namespace cairn {

/// Rows with the same inputs and the same target.
Units identicalRows(const LabelledRows& rows);
/// Whether there are enough of those to matter, and many more than chance would make.
bool areCopies(const Units& identical, const LabelledRows& rows);

/// How many of `scored` equal one of `fitted` in inputs and target.
std::int64_t countSharedRows(const Samples& fitted, const Samples& scored);
/// The share of the rows that equal an earlier one.
double shareOfRepeats(const Samples& samples);

} // namespace cairn
