#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

enum class ColumnKind { Number, Category, Date, Identifier, Text, Empty };

/// "number", "category", "date", "identifier", "text" or "empty".
std::string_view kindName(ColumnKind kind);
std::optional<ColumnKind> kindNamed(std::string_view name);

/// Many strings, end to end in one block.
class PackedTexts {
public:
    void append(std::string_view text) {
        m_bytes.append(text);
        m_ends.push_back(m_bytes.size());
    }
    std::string_view operator[](std::size_t index) const {
        const std::size_t start = index == 0 ? 0 : m_ends[index - 1];
        return {m_bytes.data() + start, m_ends[index] - start};
    }
    std::size_t size() const { return m_ends.size(); }
    std::size_t bytes() const { return m_bytes.size() + m_ends.size() * sizeof(std::size_t); }

private:
    std::string m_bytes;
    std::vector<std::size_t> m_ends;
};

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
    /// One for each row of an Identifier or Text column. An empty one is a missing cell.
    PackedTexts texts;
};

/// How a table's file wrote its values, so that a later file that leaves a doubt is read in the same way.
struct Spelling {
    /// "." or ",", or empty if nothing settled it.
    std::string decimal;
    /// By column: "dmy", "mdy" or "ymd", or "hms" for times such as 18.30.00. Dates such as 2024-01-31 settle none.
    std::map<std::string, std::string> dateOrders;
    /// Numbers such as -999 that stand for a missing cell.
    std::vector<double> missingCodes;
    /// By column: spellings such as NA that were taken as labels.
    std::map<std::string, std::vector<std::string>> keptLabels;
    /// By column: those of `missingCodes` that are ordinary values there.
    std::map<std::string, std::vector<double>> keptNumbers;
    /// By column: its decimal mark, where that is not `decimal`.
    std::map<std::string, std::string> columnDecimals;

    bool operator==(const Spelling&) const = default;
};

struct Table {
    /// Names are unique and never empty.
    std::vector<Column> columns;
    std::int64_t rows = 0;
    /// The file's number for each row; empty if no row was skipped between the first and the last.
    std::vector<std::int64_t> fileRows;
    /// Whole sentences about each thing that the reader skipped or settled.
    std::vector<std::string> notes;
    Spelling spelling;
};

/// Null if there is no such column.
const Column* findColumn(const Table& table, std::string_view name);
/// The column of that name, or else the only one whose name differs just in case, blanks or underscores; or null.
const Column* findColumnLoosely(const Table& table, std::string_view name);
/// The same rule, as a position among `names`.
std::optional<std::size_t> findNameLoosely(std::span<const std::string> names, std::string_view name);
/// What that rule compares: "saleprice" for "Sale_Price".
std::string looseName(std::string_view name);

bool isMissing(const Column& column, std::int64_t row);

/// A cell of any kind, for showing: 3.5, 2024-01-31 18:00:00. A missing cell gives empty text.
std::string cellText(const Column& column, std::int64_t row);
/// The one spelling of a number as a cell or a label: 1.0 is "1", and 1e5 is "100000".
std::string numberText(double value);

} // namespace cairn
