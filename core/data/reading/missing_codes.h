#pragma once

#include "core/data/reading/table_options.h"

namespace cairn::reading {

/// Makes numbers such as -999 missing where they stand for that, and records it in the table's spelling and notes.
/// The codes come from `options.like` if that is set, and are otherwise looked for.
void applyMissingCodes(Table& table, const TableOptions& options);

} // namespace cairn::reading
