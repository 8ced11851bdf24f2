#include "core/data/reading/data_rows.h"

#include "core/base/error.h"
#include "core/data/reading/cells.h"

#include <algorithm>
#include <array>
#include <utility>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

constexpr std::array totalLabels{"total"sv, "totals"sv, "grand total"sv, "subtotal"sv, "sum"sv,
                                 "summe"sv, "gesamt"sv, "totale"sv,      "totaal"sv};
constexpr std::size_t longestFooter = 50;

bool isTotalLabel(std::string_view cell) {
    if (cell.ends_with(':'))
        cell.remove_suffix(1);
    return cell.size() < 12 && !cell.empty() && cell.front() >= 'A' &&
           std::ranges::find(totalLabels, lowercased(cell)) != totalLabels.end();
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
    RowFilter(const Layout& layout, char delimiter, const RowVisitor& visit)
        : m_layout(layout),
          m_width(layout.columns.size()),
          m_delimiter(delimiter),
          m_visit(visit),
          m_previous(layout.sample.front().number - 1) {}

    bool take(const Row& row) {
        const std::size_t filled = filledCount(row.cells);
        if (row.number <= m_previous || filled == 0)
            return true;
        const std::int64_t gap = row.number - m_previous - 1;
        if (gap > 0)
            m_empty.add(m_previous + 1, gap);
        m_previous = row.number;
        if (isRule(row.cells) || isHeaderAgain(row.cells) || (isComment(row.cells) && row.cells.size() != m_width)) {
            m_remarks.add(row.number);
            return true;
        }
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

    bool accept(Row row) {
        if (row.cells.size() != m_width) {
            checkWidth(row);
            m_padded.assign(row.cells.begin(), row.cells.end());
            m_padded.resize(m_width);
            row.cells = m_padded;
        }
        if (const std::size_t column = firstFilled(row.cells); isTotalLabel(row.cells[column]))
            m_totals.add(row.number);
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
        if (m_delimiter != 0 && row.cells.size() < m_width)
            m_short.add(row.number);
    }

    const Layout& m_layout;
    std::size_t m_width;
    char m_delimiter;
    const RowVisitor& m_visit;
    std::int64_t m_previous;
    std::vector<KeptRow> m_held;
    std::vector<std::string_view> m_padded;
    RowNumbers m_numbers;
    Tally m_empty;
    Tally m_remarks;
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

RowNumbers scanDataRows(const RowSource& source, const Layout& layout, const RowVisitor& visit, Notes& notes) {
    RowFilter filter(layout, source.delimiter, visit);
    source.scan([&](const Row& row) { return filter.take(row); });
    return filter.finish(notes);
}

} // namespace cairn::reading
