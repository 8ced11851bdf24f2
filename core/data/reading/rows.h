#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::reading {

using Cells = std::span<const std::string_view>;
using Notes = std::vector<std::string>;

/// One row of the file. The cells are trimmed UTF-8, and last only for the visit.
struct Row {
    Cells cells;
    /// From 1, as a spreadsheet would show it.
    std::int64_t number = 0;
    /// How much of the file had been read when this row was found.
    double fraction = 0;
};

/// Returns false to end the scan.
using RowVisitor = std::function<bool(const Row&)>;

/// A file as rows of text, which can be scanned again and again.
struct RowSource {
    std::function<void(const RowVisitor&)> scan;
    /// A space for columns lined up with blanks, and 0 for a workbook.
    char delimiter = 0;
    /// What the latest scan had to settle.
    std::shared_ptr<Notes> notes;
};

/// A row that outlives its visit.
struct KeptRow {
    explicit KeptRow(const Row& row) : cells(row.cells.begin(), row.cells.end()), number(row.number) {}
    std::vector<std::string_view> views() const { return {cells.begin(), cells.end()}; }

    std::vector<std::string> cells;
    std::int64_t number;
};

constexpr std::size_t mostColumns = 100'000;
constexpr std::size_t mostRowBytes = 16'000'000;

} // namespace cairn::reading
