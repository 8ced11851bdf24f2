#pragma once

#include "core/base/progress.h"
#include "core/data/reading/table_options.h"
#include "core/platform/file.h"

namespace cairn {

/// Reads delimited text, space-aligned text or an .xlsx workbook, by the rules in docs/tables.md. The result has at
/// least one row. Where the file can be read in two ways, the Error names the setting that settles it.
Table readTable(const Path& path, const TableOptions& options = {}, const Progress& progress = {});

} // namespace cairn
