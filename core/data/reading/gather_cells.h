#pragma once

#include "core/base/progress.h"
#include "core/data/reading/column_cells.h"
#include "core/data/reading/data_rows.h"

namespace cairn::reading {

struct GatheredCells {
    std::vector<ColumnCells> columns;
    RowNumbers rowNumbers;
    MissingCells missing;
    /// The decimal mark that is set, or that the file shows, or else the training table's; 0 if it is open.
    char decimal = 0;
    /// False if the mark is only assumed from the delimiter, and no number was seen to have it.
    bool isDecimalSettled = false;
    Notes notes;
};

/// Reads the rows of data above row `end` into columns. Throws an Error as soon as it is plain that they will not fit
/// in memory.
GatheredCells gatherCells(const RowSource& source, const Layout& layout, const TableOptions& options, std::int64_t end,
                          const Progress& progress);

} // namespace cairn::reading
