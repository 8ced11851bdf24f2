#include "core/data/reading/stray_quotes.h"

#include "core/data/reading/cells.h"

#include <algorithm>

namespace cairn::reading {
namespace {

/// So many lines are enough to tell rows from the lines of one cell.
constexpr std::size_t linesToJudge = 20;

bool isLineEnd(char letter) {
    return letter == '\n' || letter == '\r';
}

bool isBlank(char letter, char delimiter) {
    return (letter == ' ' || letter == '\t') && letter != delimiter;
}

std::size_t endOfLine(std::string_view text, std::size_t from) {
    return std::ranges::find_if(text.substr(from), isLineEnd) - text.begin();
}

/// How far a quoted cell reaches.
struct Reach {
    /// The delimiter or line end after the closing mark, or else where the search stopped.
    std::size_t end = 0;
    bool isClosed = false;
    /// Whether every mark inside is doubled.
    bool isWellFormed = true;
    std::size_t lineEnds = 0;
};

Reach reachOf(std::string_view text, std::size_t quote, char delimiter) {
    Reach reach;
    std::size_t at = quote + 1;
    // Counted in characters, of which a line end may have two.
    while (at < text.size() && (reach.isWellFormed || reach.lineEnds < 2 * linesToJudge)) {
        if (const char letter = text[at++]; letter != '"') {
            reach.lineEnds += isLineEnd(letter) ? 1 : 0;
        } else if (at < text.size() && text[at] == '"') {
            ++at;
        } else {
            while (at < text.size() && isBlank(text[at], delimiter))
                ++at;
            reach.isClosed = at == text.size() || text[at] == delimiter || isLineEnd(text[at]);
            if (reach.isClosed)
                break;
            reach.isWellFormed = false;
        }
    }
    reach.end = at;
    return reach;
}

/// A row's cells, still quoted. A mark that is not closed within the row is text.
std::vector<std::string_view> cellsOf(std::string_view row, char delimiter) {
    std::vector<std::string_view> cells;
    for (std::size_t start = 0; start <= row.size();) {
        std::size_t end = std::min(row.find(delimiter, start), row.size());
        if (const std::size_t first = row.find_first_not_of(' ', start); first < end && row[first] == '"')
            if (const Reach reach = reachOf(row, first, delimiter); reach.isClosed)
                end = reach.end;
        if (end > start || delimiter != ' ')
            cells.push_back(row.substr(start, end - start));
        start = end + 1;
    }
    return cells;
}

/// Whether two lines have their values in the same columns, and a blank after the same delimiters.
bool areShapedAlike(Cells one, Cells other) {
    const auto differ = [](std::string_view a, std::string_view b) {
        const auto bare = [](std::string_view cell) { return withoutPadding(cell.substr(0, cell.find('"'))); };
        return isValue(bare(a)) && isWord(bare(b));
    };
    return std::ranges::equal(one, other, [&](std::string_view a, std::string_view b) {
        return !differ(a, b) && !differ(b, a) && a.starts_with(' ') == b.starts_with(' ');
    });
}

} // namespace

std::string_view StrayQuotes::mend(std::string_view block, bool isLast) {
    m_text.erase(0, m_rowStart).append(block);
    m_at -= m_rowStart;
    m_rowStart = 0;
    for (passPlainText(); m_at < m_text.size(); passPlainText()) {
        const std::size_t quote = m_at;
        if (!startsCell(quote))
            ++m_at;
        else if (!passCell(quote, isLast))
            break;
    }
    if (isLast)
        m_rowStart = m_text.size();
    return std::string_view(m_text).substr(0, m_rowStart);
}

void StrayQuotes::passPlainText() {
    const std::string_view text = m_text;
    const char delimiter = m_delimiter;
    std::size_t at = m_at;
    while (at < text.size()) {
        if (text[at] != '"') {
            const std::size_t quote = std::min(text.find('"', at), text.size());
            const std::string_view plain = text.substr(at, quote - at);
            if (const auto last = std::find_if(plain.rbegin(), plain.rend(), isLineEnd); last != plain.rend())
                m_rowStart = at + (plain.rend() - last);
            at = quote;
            continue;
        }
        // Some programs quote every cell, so this has to be quick.
        if (at > m_rowStart && text[at - 1] != delimiter)
            break;
        std::size_t close = at + 1;
        while (close < text.size() && (static_cast<unsigned char>(text[close]) > '"' || text[close] == ' '))
            ++close;
        if (close + 1 >= text.size() || text[close] != '"' ||
            (text[close + 1] != delimiter && !isLineEnd(text[close + 1])))
            break;
        at = close + 2;
        m_rowStart = isLineEnd(text[close + 1]) ? at : m_rowStart;
    }
    m_at = at;
}

bool StrayQuotes::startsCell(std::size_t quote) const {
    while (quote > m_rowStart && isBlank(m_text[quote - 1], m_delimiter))
        --quote;
    return quote == m_rowStart || m_text[quote - 1] == m_delimiter;
}

bool StrayQuotes::passCell(std::size_t quote, bool isLast) {
    const Reach reach = reachOf(m_text, quote, m_delimiter);
    const bool mayGoOn = reach.end == m_text.size() && !isLast;
    if (reach.isClosed && reach.isWellFormed && reach.lineEnds == 0 && !mayGoOn) {
        m_at = reach.end;
        return true;
    }
    // The verdict must not depend on where a block ends, so it waits for whole lines.
    const std::size_t lineEnd = endOfLine(m_text, reach.end);
    if (lineEnd == m_text.size() && !isLast) {
        if (reach.lineEnds <= 4 * linesToJudge || m_width < 2 || !spansRows(quote, reach.end, true))
            return false;
        keepAsText(quote);
        return true;
    }
    bool isStray = false;
    if (reach.isClosed && reach.lineEnds == 0) {
        const std::string_view row = std::string_view(m_text).substr(m_rowStart, lineEnd - m_rowStart);
        isStray =
            cellsOf(row, m_delimiter).size() != m_width && cellsOf(rowWithout(quote), m_delimiter).size() == m_width;
    } else {
        isStray = spansRows(quote, lineEnd, reach.isClosed && reach.isWellFormed);
    }
    if (isStray)
        keepAsText(quote);
    else
        m_at = reach.end;
    return true;
}

bool StrayQuotes::spansRows(std::size_t quote, std::size_t end, bool isWellFormed) const {
    if (m_width < 2)
        return !isWellFormed;
    const std::string row = rowWithout(quote);
    const std::vector<std::string_view> first = cellsOf(row, m_delimiter);
    std::size_t lines = 0;
    std::size_t rows = 0;
    for (std::size_t start = endOfLine(m_text, quote) + 1; start < end && lines < linesToJudge;) {
        const std::string_view line = std::string_view(m_text).substr(start, endOfLine(m_text, start) - start);
        start += line.size() + 1;
        const std::vector<std::string_view> cells = cellsOf(line, m_delimiter);
        lines += line.empty() ? 0 : 1;
        if (cells.size() == m_width && (!isWellFormed || areShapedAlike(cells, first)))
            ++rows;
    }
    if (!isWellFormed)
        return rows > 0 || lines == 0 || lines == linesToJudge;
    // A few lines of prose can pass for rows by chance, so proper quoting is believed if anything speaks for it.
    const bool mayBeProse =
        m_quotesCells || std::ranges::any_of(first, [](auto cell) { return cell.starts_with(' '); });
    return rows >= (mayBeProse ? 4U : 1U) && rows * 10 >= lines * 9;
}

std::string StrayQuotes::rowWithout(std::size_t quote) const {
    std::string row = m_text.substr(m_rowStart, endOfLine(m_text, quote) - m_rowStart);
    return row.erase(quote - m_rowStart, 1);
}

void StrayQuotes::keepAsText(std::size_t quote) {
    const std::size_t end = std::min(m_text.find(m_delimiter, quote), endOfLine(m_text, quote));
    const std::string cell = m_text.substr(quote, end - quote);
    std::string quoted = "\"";
    for (const char letter : cell)
        quoted.append(letter == '"' ? 2 : 1, letter);
    m_text.replace(quote, cell.size(), quoted += '"');
    m_at = quote + quoted.size();
    if (m_count++ == 0)
        m_firstCell = cell;
}

} // namespace cairn::reading
