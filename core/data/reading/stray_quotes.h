#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::reading {

/// What a file's first rows are like.
struct RowHabits {
    /// The usual number of cells. While it is 0, only broken quoting shows a mark to be stray.
    std::size_t width = 0;
    /// Whether some cell is quoted because it has to be.
    bool quotesCells = false;
};

/// Finds quotation marks that start a cell without quoting it, and would swallow the lines below. It quotes those
/// cells properly, so that a CSV parser keeps the mark as text.
class StrayQuotes {
public:
    StrayQuotes(char delimiter, RowHabits habits)
        : m_delimiter(delimiter), m_width(habits.width), m_quotesCells(habits.quotesCells) {}

    /// Takes the next block, and gives the rows that are now settled. They last until the next call.
    std::string_view mend(std::string_view block, bool isLast);
    /// The length of the row that waits for more text.
    std::size_t waiting() const { return m_text.size() - m_rowStart; }
    std::int64_t count() const { return m_count; }
    const std::string& firstCell() const { return m_firstCell; }

private:
    bool startsCell(std::size_t quote) const;
    /// Moves past rows and cells whose quoting leaves no doubt, to the next mark that needs a closer look.
    void passPlainText();
    /// Moves past the cell that this mark starts. False if it takes more text to tell where that ends.
    bool passCell(std::size_t quote, bool isLast);
    /// Whether the lines from the mark's row down to `end` are rows, if the mark is text.
    bool spansRows(std::size_t quote, std::size_t end, bool isWellFormed) const;
    /// The row down to the end of the mark's line, less the mark.
    std::string rowWithout(std::size_t quote) const;
    void keepAsText(std::size_t quote);

    char m_delimiter;
    std::size_t m_width;
    bool m_quotesCells;
    std::string m_text;
    std::size_t m_rowStart = 0;
    /// How far the text is settled. This is never inside quotes.
    std::size_t m_at = 0;
    std::int64_t m_count = 0;
    std::string m_firstCell;
};

} // namespace cairn::reading
