#pragma once

#include "core/data/reading/column_cells.h"
#include "core/data/reading/data_rows.h"

namespace cairn::reading {

/// What reading one column needs to know about it and its file.
struct ColumnContext {
    const ColumnLayout& layout;
    const TableOptions& options;
    const RowNumbers& rowNumbers;
    const MissingCells& missing;
    /// The decimal mark of the file as a whole; 0 if it is open.
    char decimal;
    char delimiter;
    const Layout& table;
    Notes& notes;
    /// Gathers how the columns were spelt.
    Spelling& spelling;
    /// Gathers how many cells each spelling made missing.
    std::map<std::string, std::int64_t>& missingCounts;

    /// "Column 'age'"
    std::string subject() const;
    /// "'abc' in row 12"
    std::string cell(const TextCells& cells, std::size_t entry) const;
    /// "data.kinds = { "age" = "number" }"
    std::string setting(ColumnKind kind) const;
};

/// A column's entries, read as numbers or as dates.
struct Values {
    /// For each entry; NaN where it is no value.
    std::vector<double> ofEntry;
    /// What was settled on the way, to be said if the column is used so.
    Notes notes;
    /// The message for the user if the cells can be read in two ways.
    std::string doubt;
    /// The decimal mark or the order of a date's parts, if the cells needed one.
    std::string spelling;
};

/// Works out the decimal mark from the column itself, and failing that from the file.
Values readNumbers(const TextCells& cells, const ColumnContext& context);
/// Works out the order of day and month from the column, and failing that from the file. `forced` also takes dates that
/// were stored as numbers.
Values readDates(const TextCells& cells, bool forced, const ColumnContext& context);

} // namespace cairn::reading
