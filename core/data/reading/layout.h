#pragma once

#include "core/data/reading/rows.h"
#include "core/data/reading/table_options.h"

namespace cairn::reading {

struct ColumnLayout {
    std::string name;
    /// False if the name is made up from the position.
    bool isNamed = false;
    /// Whether its first rows are mostly numbers or dates.
    bool holdsValues = false;
};

/// Where the table lies in the file, judged from the first rows.
struct Layout {
    std::vector<ColumnLayout> columns;
    /// As written; empty if there is no header.
    std::vector<std::string> header;
    /// Whether rows of units or further names lie below the header.
    bool hasUnits = false;
    /// The first rows of data. There is at least one.
    std::vector<KeptRow> sample;
};

/// Finds the header among titles, comments and rows of units. Throws an Error if there are no rows of data.
Layout findLayout(const RowSource& source, const TableOptions& options, Notes& notes);

/// "row 3 ('Total, 12')" or "rows 1 to 4 (from 'Sales report')", for a note about rows that were skipped.
std::string describeRows(std::span<const KeptRow> rows);

} // namespace cairn::reading
