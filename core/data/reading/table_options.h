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
    /// Forced kinds, by column name as findColumnLoosely matches it. Names that the file lacks are ignored.
    std::map<std::string, ColumnKind> kinds;
    /// Spellings such as NA to keep as labels, and numbers such as -999 to keep as values.
    std::vector<std::string> notMissing;
    /// Whether a far-off number that fills many cells, such as -999, is missing.
    bool findMissingCodes = true;
    /// Reads as runs of format 1 did, since they check a fingerprint of their data. `like` is then ignored.
    bool format1 = false;
    /// The training table's spelling. It settles what this file leaves open, and gives the missing codes and the kept
    /// labels, which are then not looked for.
    std::optional<Spelling> like;

    bool operator==(const TableOptions&) const = default;
};

} // namespace cairn
