#pragma once

#include "core/base/bytes.h"
#include "core/base/progress.h"
#include "core/data/reading/rows.h"
#include "core/data/reading/table_options.h"

namespace cairn::reading {

/// The rows of one sheet of an .xlsx workbook: the one that is set, or else the first visible one that holds a table.
/// Formulas give their saved results, merged cells are filled, and dates come as ISO text.
RowSource workbookSource(const Bytes& file, const TableOptions& options, const Progress& progress, Notes& notes);

/// A stored 1.234 comes as 1.2340, so that it cannot pass for thousands. This takes that zero off again, for a label.
std::string_view asTyped(std::string_view cell);

} // namespace cairn::reading
