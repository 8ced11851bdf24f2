#pragma once

#include "core/data/table.h"

#include <map>

namespace cairn {

/// The reader's settings, from the [data] section of an experiment. What is left empty is worked out from the file.
struct TableOptions {
    /// One character, "tab", or "space" for columns lined up with blanks.
    std::string delimiter;
    /// "." or ","
    std::string decimal;
    std::string encoding;
    /// "dmy", "mdy" or "ymd"
    std::string dateOrder;
    /// A workbook's sheet, by name or by position from 1.
    std::string sheet;
    std::optional<bool> header;
    /// How many rows lie above the table, empty ones included.
    std::optional<std::int64_t> skipRows;
    /// More spellings of a missing cell.
    std::vector<std::string> missing;
    /// Forced kinds, by column name. Names that the file lacks are ignored.
    std::map<std::string, ColumnKind> kinds;

    bool operator==(const TableOptions&) const = default;
};

} // namespace cairn
