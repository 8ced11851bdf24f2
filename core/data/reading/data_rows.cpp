#include "core/data/reading/data_rows.h"

#include "core/base/error.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/later_headers.h"
#include "core/data/reading/short_rows.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

constexpr std::array totalLabels{"total"sv, "totals"sv, "grand total"sv, "subtotal"sv, "sum"sv,
                                 "summe"sv, "gesamt"sv, "totale"sv,      "totaal"sv};
constexpr std::size_t longestFooter = 50;
/// Past so many short rows that fit, it is the file's habit to leave off empty cells at the end.
constexpr std::int64_t shortRowsToCheck = 50;

bool isTotalLabel(std::string_view cell) {
    if (cell.ends_with(':'))
        cell.remove_suffix(1);
    if (cell.empty() || cell.front() < 'A')
        return false;
    return std::ranges::any_of(totalLabels, [&](std::string_view label) {
        return std::ranges::equal(cell, label, [](char a, char b) { return a == b || (b != ' ' && a == b - 0x20); });
    });
}

/// Rows of one sort, for a note.
struct Tally {
    std::int64_t count = 0;
    std::int64_t first = 0;

    void add(std::int64_t number, std::int64_t rows = 1) {
        first = count == 0 ? number : first;
        count += rows;
    }
    void report(Notes& notes, std::string_view before, std::string_view noun, std::string_view after) const {
        if (count > 0)
            notes.push_back(concat(before, ' ', counted(count, noun), count > 1 ? " (the first is row " : " (row ",
                                   formatCount(first), ')', after));
    }
};

class RowFilter {
public:
    RowFilter(const Layout& layout, const TableOptions& options, char delimiter, const RowVisitor& visit)
        : m_layout(layout),
          m_isFormat1(options.format1),
          m_headers(layout, options),
          m_width(layout.columns.size()),
          m_delimiter(delimiter),
          m_visit(visit),
          m_previous(layout.sample.front().number - 1) {}

    bool take(Row row) {
        const std::size_t filled = filledCount(row.cells);
        if (row.number <= m_previous || filled == 0)
            return true;
        const std::int64_t gap = row.number - m_previous - 1;
        if (gap > 0)
            m_empty.add(m_previous + 1, gap);
        m_previous = row.number;
        if (!m_isFormat1 && passesHeader(row))
            return true;
        if (isRule(row.cells) || isHeaderAgain(row.cells) || (isComment(row.cells) && row.cells.size() != m_width)) {
            m_remarks.add(row.number);
            return true;
        }
        if (!m_positions.empty())
            row.cells = inFirstOrder(row);
        // What may be a footer waits here until a row of data shows that the table goes on.
        if (m_numbers.size() > 0 && m_held.size() < longestFooter && mayBeFooter(row.cells, filled, gap > 0)) {
            m_held.emplace_back(row);
            return true;
        }
        for (const KeptRow& held : std::exchange(m_held, {}))
            if (!accept({held.views(), held.number, row.fraction}))
                return false;
        return accept(row);
    }

    RowNumbers finish(Notes& notes) {
        m_empty.report(notes, "Skipped", "empty row", ".");
        m_remarks.report(notes, "Skipped", "row", " of comments, rules or repeated column names.");
        m_reordered.report(notes, "Matched the columns by name below", "header", " with the names in another order.");
        m_between.report(notes, "Skipped", "row", " of titles, units or totals inside the table.");
        m_short.report(notes, "Found too few cells in", "row", ". The last columns are missing there.");
        m_totals.report(notes, "Kept", "row", " that may hold totals, inside the table. Remove any that do.");
        if (!m_held.empty())
            notes.push_back(concat("Skipped ", describeRows(m_held), ", below the table, as totals or a footer."));
        return std::move(m_numbers);
    }

private:
    static std::size_t firstFilled(Cells cells) {
        return std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
    }

    bool isHeaderAgain(Cells cells) const {
        // With one column of words, a repeat of the name may well be data.
        return (m_width > 1 || m_layout.columns.front().holdsValues) && std::ranges::equal(cells, m_layout.header);
    }

    /// Takes in the header of a further table with the same columns, and the units below it.
    bool passesHeader(const Row& row) {
        const bool followsHeader = std::exchange(m_followsHeader, false);
        if (!m_headers.mayBeNames(row.cells))
            return false;
        std::vector<std::size_t> positions = m_headers.positionsIn(row.cells);
        const bool movesNames = std::ranges::all_of(positions, [&](std::size_t one) { return one < positions.size(); });
        if (positions.empty()) {
            if (!followsHeader || !m_layout.hasUnits || !m_headers.isUnits(row.cells))
                return false;
            m_between.add(row.number);
        } else if (movesNames && std::ranges::is_sorted(positions)) {
            m_remarks.add(row.number);
            m_positions.clear();
        } else if (movesNames && (m_delimiter == 0 || positions.size() == m_width)) {
            m_reordered.add(row.number);
            m_positions = std::move(positions);
        } else {
            refuseSecondTable(row);
        }
        // They were the footer of the table above, or the title of this one.
        for (const KeptRow& held : std::exchange(m_held, {}))
            m_between.add(held.number);
        m_followsHeader = true;
        return true;
    }

    Cells inFirstOrder(const Row& row) {
        if (m_delimiter != 0 && row.cells.size() < m_width && filledCount(row.cells) > 1)
            checkWidth(row);
        m_ordered.assign(row.cells.begin(), row.cells.end());
        m_ordered.resize(std::max(m_width, row.cells.size()));
        for (std::size_t column = 0; column < m_positions.size(); ++column)
            m_ordered[column] = m_positions[column] < row.cells.size() ? row.cells[m_positions[column]] : "";
        return m_ordered;
    }

    [[noreturn]] static void refuseSecondTable(const Row& row) {
        throw Error("A second table with other columns seems to start at ", describeRows(std::array{KeptRow(row)}),
                    ". Keep one table in a file or, if that row is data, list its words in data.missing.");
    }

    bool holdsValues(std::size_t column) const { return column < m_width && m_layout.columns[column].holdsValues; }

    bool mayBeFooter(Cells cells, std::size_t filled, bool afterGap) const {
        const std::size_t column = firstFilled(cells);
        const std::string_view label = cells[column];
        // Where earlier rows were called Total too, it is one of the column's categories.
        if (isTotalLabel(label))
            return m_totals.count == 0 || holdsValues(column);
        const bool isApart = afterGap || !m_held.empty();
        const bool isSparse = filled * 2 <= m_width;
        if ((!isApart && !isSparse) || !isWord(label))
            return false;
        const std::string lower = lowercased(label);
        if (isApart && (lower == "mean" || lower == "average" || lower == "count"))
            return !m_held.empty() || holdsValues(column);
        const bool isCutShort = m_delimiter != 0 && cells.size() < m_width;
        const bool isProse = label.size() > 30 || label.find_first_of(":*(") != std::string_view::npos ||
                             (isCutShort && label.find(' ') != std::string_view::npos);
        if (isSparse)
            return isApart || isProse || holdsValues(column);
        return isProse ? cells.size() != m_width || m_width == 1 || label.ends_with(':')
                       : holdsValues(column) && (cells.size() != m_width || m_delimiter == ' ');
    }

    /// Whether a row with a label such as Total is unlike data: the label stands for a value, or other labels lack.
    bool isPlainlyTotal(Cells cells, std::size_t labelled) const {
        std::size_t labels = 0;
        std::size_t blanks = 0;
        for (std::size_t column = 0; column < m_width; ++column)
            if (column != labelled && !holdsValues(column) && m_layout.columns[column].isNamed)
                ++(cells[column].empty() ? blanks : labels);
        return holdsValues(labelled) || (blanks > 0 && labels == 0) ||
               mentions(cells[labelled], {"subtotal", "grand total"});
    }

    bool accept(Row row) {
        if (!m_isFormat1 && m_headers.mayBeNames(row.cells) && m_numbers.size() > 0 &&
            m_headers.namesOtherColumns(row.cells, m_isBelowTitle || row.number > m_numbers[m_numbers.size() - 1] + 1))
            refuseSecondTable(row);
        m_isBelowTitle = row.cells.size() == 1;
        if (row.cells.size() != m_width) {
            checkWidth(row);
            m_padded.assign(row.cells.begin(), row.cells.end());
            m_padded.resize(m_width);
            row.cells = m_padded;
        }
        if (const std::size_t column = firstFilled(row.cells); isTotalLabel(row.cells[column])) {
            if (!m_isFormat1 && isPlainlyTotal(row.cells, column)) {
                m_between.add(row.number);
                return true;
            }
            m_totals.add(row.number);
        }
        m_numbers.append(row.number);
        return m_visit(row);
    }

    void checkWidth(const Row& row) {
        const std::size_t filled = filledWidth(row.cells);
        // Between blanks, nothing shows which cell a short row lacks.
        if (filled > m_width || (m_delimiter == ' ' && filled < m_width))
            throw Error("The table has ", counted(static_cast<std::int64_t>(m_width), "column"), ", but ",
                        describeRows(std::array{KeptRow(row)}), " has ",
                        counted(static_cast<std::int64_t>(filled), "cell"),
                        ". Put quotation marks around any cell that holds the delimiter, and NA in any that is "
                        "empty; or set data.delimiter, data.decimal or data.skip_rows.");
        if (m_delimiter == 0 || row.cells.size() >= m_width)
            return;
        m_short.add(row.number);
        if (m_isFormat1 || m_short.count > shortRowsToCheck || !m_positions.empty())
            return;
        if (!m_shortRows)
            m_shortRows.emplace(m_layout);
        if (m_shortRows->isShifted(row.cells))
            throw Error("The table has ", counted(static_cast<std::int64_t>(m_width), "column"), ", but ",
                        describeRows(std::array{KeptRow(row)}), " has ", counted(std::ssize(row.cells), "cell"),
                        ", and they do not fit the first columns. Put NA where a cell is left out, or remove the row.");
    }

    const Layout& m_layout;
    bool m_isFormat1;
    LaterHeaders m_headers;
    std::size_t m_width;
    char m_delimiter;
    const RowVisitor& m_visit;
    std::int64_t m_previous;
    std::vector<KeptRow> m_held;
    std::vector<std::string_view> m_padded;
    /// Where each column lies in the rows below the latest header; empty if they lie as in the first.
    std::vector<std::size_t> m_positions;
    std::vector<std::string_view> m_ordered;
    bool m_followsHeader = false;
    bool m_isBelowTitle = false;
    std::optional<ShortRows> m_shortRows;
    RowNumbers m_numbers;
    Tally m_empty;
    Tally m_remarks;
    Tally m_reordered;
    Tally m_between;
    Tally m_short;
    Tally m_totals;
};

} // namespace

void RowNumbers::append(std::int64_t number) {
    if (m_offsets.empty() || m_offsets.back().second != number - m_size)
        m_offsets.emplace_back(m_size, number - m_size);
    ++m_size;
}

std::int64_t RowNumbers::operator[](std::int64_t row) const {
    const auto after = std::ranges::upper_bound(m_offsets, row, {}, [](const auto& entry) { return entry.first; });
    return row + std::prev(after)->second;
}

RowNumbers scanDataRows(const RowSource& source, const Layout& layout, const TableOptions& options,
                        const RowVisitor& visit, Notes& notes) {
    RowFilter filter(layout, options, source.delimiter, visit);
    source.scan([&](const Row& row) { return filter.take(row); });
    return filter.finish(notes);
}

} // namespace cairn::reading
