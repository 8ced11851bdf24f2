#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

enum class ColumnKind { Number, Category, Date, Identifier, Text, Empty };

/// "number", "category", "date", "identifier", "text" or "empty".
std::string_view kindName(ColumnKind kind);

struct Column {
    std::string name;
    ColumnKind kind = ColumnKind::Empty;
    /// One for each row of a Number column, or of a Date column as days since 1970-01-01. NaN is a missing cell.
    std::vector<double> numbers;
    /// One for each row of a Category column: a position in `labels`, or -1 for a missing cell.
    std::vector<std::int32_t> codes;
    /// In order of first appearance.
    std::vector<std::string> labels;
    std::int64_t missing = 0;
};

struct Table {
    /// Names are unique and never empty.
    std::vector<Column> columns;
    std::int64_t rows = 0;
    /// Whole sentences about each thing that the reader skipped or settled.
    std::vector<std::string> notes;
};

} // namespace cairn
