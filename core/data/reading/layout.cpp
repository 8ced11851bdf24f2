#include "core/data/reading/layout.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/later_headers.h"
#include "core/data/reading/number_cell.h"

#include <QString>

#include <algorithm>
#include <set>

namespace cairn::reading {
namespace {

using Rows = std::span<const KeptRow>;

/// The first rows that hold anything.
std::vector<KeptRow> readHead(const RowSource& source, std::int64_t skipRows) {
    std::vector<KeptRow> rows;
    std::size_t cells = 0;
    source.scan([&](const Row& row) {
        if (row.cells.size() > mostColumns)
            throw Error("Row ", formatCount(row.number), " has more than ", formatCount(mostColumns),
                        " columns, which is the limit. Keep fewer columns, or check data.delimiter.");
        if (row.number > skipRows && filledCount(row.cells) > 0 && !isRule(row.cells)) {
            rows.emplace_back(row);
            cells += row.cells.size();
        }
        return rows.size() < 1000 && (cells < 50'000 || rows.size() < 10);
    });
    return rows;
}

/// The head down to a header that has the first one's names in another order, since the rows below would mislead.
Rows firstTable(Rows head) {
    const auto hasValues = [](const KeptRow& row) { return std::ranges::any_of(row.cells, isValue); };
    const auto data =
        std::ranges::find_if(head, [&](const KeptRow& row) { return filledCount(row.views()) > 1 && hasValues(row); });
    const Rows above = head.first(std::min<std::size_t>(data - head.begin(), 30));
    for (auto row = data; row != head.end(); ++row) {
        const auto isReordered = [&](const KeptRow& names) {
            return !std::ranges::is_sorted(positionsOfNames(names.views(), row->views()));
        };
        if (!hasValues(*row) && std::ranges::any_of(above, isReordered))
            return {head.begin(), row};
    }
    return head;
}

/// What rows of data look like, learnt from the later half of the head, which lies below any titles.
class Body {
public:
    explicit Body(Rows head) {
        std::vector<std::size_t> sizes;
        std::vector<std::size_t> filled;
        for (const KeptRow& row : withoutRemarks(head)) {
            sizes.push_back(row.cells.size());
            filled.push_back(filledCount(row.views()));
            m_balance.resize(std::max(m_balance.size(), row.cells.size()));
            for (std::size_t column = 0; column < row.cells.size(); ++column)
                m_balance[column] += isValue(row.cells[column]) ? 3 : -2 * static_cast<int>(isWord(row.cells[column]));
        }
        m_width = commonest(sizes);
        m_filled = commonest(filled);
    }

    std::size_t width() const { return m_width; }
    bool holdsValues(std::size_t column) const { return column < m_balance.size() && m_balance[column] > 0; }

    /// How many of the row's cells pass the test, in the columns that hold values.
    std::size_t count(const KeptRow& row, bool (*test)(std::string_view)) const {
        std::size_t count = 0;
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            count += holdsValues(column) && test(row.cells[column]) ? 1 : 0;
        return count;
    }

    /// Words where the data has values.
    bool isWordy(const KeptRow& row) const {
        return count(row, isWord) >= std::max<std::size_t>(count(row, isValue), 1);
    }

    /// Reaches across the table, as a title does not. An index column often has no name.
    bool isWide(const KeptRow& row) const {
        const std::size_t filled = filledCount(row.views());
        return (filled + (row.cells.front().empty() && m_width == 2 ? 1 : 0)) * 2 > m_filled;
    }

    bool isData(const KeptRow& row) const {
        const std::size_t filled = filledCount(row.views());
        const bool isFull = filled * 4 >= m_filled * 3 || (row.cells.size() == m_width && filled > 2);
        return isFull && filledWidth(row.views()) <= m_width + 1 && !isWordy(row) && !isComment(row.views());
    }

    /// Units or further names: no values, and words or dashes where the data has values.
    bool isUnits(const KeptRow& row) const {
        const std::size_t remarks = count(row, [](std::string_view cell) { return !meansMissing(cell); });
        return count(row, isValue) == 0 && (count(row, isWord) >= 2 || remarks == filledCount(row.views()));
    }

    /// Higher for a row that gives each column a name of its own, unlike a row of groups or of units.
    std::ptrdiff_t worthAsHeader(const KeptRow& row) const {
        std::set<std::string_view> names(row.cells.begin(), row.cells.end());
        names.erase("");
        const auto excess = static_cast<std::ptrdiff_t>(std::max(filledWidth(row.views()), m_width) - m_width);
        return 2 * (std::ssize(names) - 2 * excess) - (isComment(row.views()) ? 1 : 0);
    }

private:
    /// In a short file, titles and footers could outvote the data.
    static std::vector<KeptRow> withoutRemarks(Rows head) {
        std::vector<KeptRow> rows;
        std::ranges::copy_if(head, std::back_inserter(rows), [](const KeptRow& row) {
            return filledCount(row.views()) > 1 || std::ranges::none_of(row.cells, isWord);
        });
        if (rows.size() < 2 || rows.size() * 4 < head.size())
            rows.assign(head.begin(), head.end());
        return {rows.begin() + std::ssize(rows) / 2, rows.end()};
    }

    std::vector<int> m_balance;
    std::size_t m_width = 0;
    std::size_t m_filled = 0;
};

std::string tidyName(const std::string& cell) {
    return QString::fromStdString(composed(cell)).simplified().toStdString();
}

std::string positionName(std::size_t column) {
    return concat("column_", column + 1);
}

bool namesForcedColumn(const KeptRow& row, const TableOptions& options) {
    const auto keyOf = [&](const std::string& name) { return options.format1 ? name : looseName(name); };
    std::set<std::string> forced;
    for (const auto& [name, kind] : options.kinds)
        forced.insert(keyOf(name));
    return std::ranges::any_of(
        row.cells, [&](const std::string& cell) { return isWord(cell) && forced.contains(keyOf(tidyName(cell))); });
}

/// Columns named by rising years, or 0, 1, 2 as pandas names them.
bool isNumberedHeader(const KeptRow& row) {
    std::vector<double> numbers;
    for (const std::string& cell : row.cells)
        if (isValue(cell))
            numbers.push_back(plainNumber(cell, '.'));
    const auto rises = [&](double most) {
        const auto breaks = [&](double a, double b) { return !(b - a >= 1 && b - a <= most && b == std::trunc(b)); };
        return numbers.size() >= 2 && std::ranges::adjacent_find(numbers, breaks) == numbers.end();
    };
    const bool isLong = numbers.size() > 3 || row.cells.front().empty();
    return (rises(1) && numbers.front() == 0 && isLong) ||
           (rises(10) && numbers.front() >= 1800 && numbers.back() <= 2100);
}

/// Whether a first row that has no more words than values, where the data has values, is a header all the same.
bool isUnusualHeader(Rows rows, const Body& body) {
    const KeptRow& first = rows.front();
    const Rows rest = rows.subspan(1);
    if (!rest.empty() && isNumberedHeader(first) && !isNumberedHeader(rest.front()))
        return true;
    if (body.count(first, isWord) > 0)
        throw Error("It is not clear whether ", describeRows(rows.first(1)),
                    " names the columns or is data. Set data.header to true or false.");
    if (body.count(first, isValue) > 0)
        return false;
    // Among words alone, a name stands out by not coming back in its column.
    std::size_t returning = 0;
    for (std::size_t column = 0; column < first.cells.size(); ++column) {
        const auto isSame = [&](const KeptRow& row) {
            return column < row.cells.size() && row.cells[column] == first.cells[column] && row.cells != first.cells;
        };
        returning += !first.cells[column].empty() && std::ranges::any_of(rest, isSame) ? 1 : 0;
    }
    const auto marksMissing = [](const std::string& cell) { return !cell.empty() && meansMissing(cell); };
    return returning * 2 < filledCount(first.views()) && std::ranges::none_of(first.cells, marksMissing);
}

/// Details such as "Exported,2024-01-31" pass for data in a narrow table, but an empty row parts them from the header.
std::size_t endOfPreamble(Rows head, const Body& body) {
    for (std::size_t row = 1; row < 30 && row + 1 < head.size() && row * 2 <= head.size(); ++row) {
        const KeptRow& below = head[row];
        if (below.number == head[row - 1].number + 1)
            continue;
        const bool isHeader = body.isWide(below) && body.isWordy(below) && body.count(below, isValue) == 0 &&
                              below.cells != head.front().cells && body.isData(head[row + 1]);
        return isHeader && body.worthAsHeader(below) >= body.worthAsHeader(head.front()) ? row : 0;
    }
    return 0;
}

struct Start {
    std::optional<std::size_t> header;
    std::size_t data = 0;
};

/// The row that names the columns best, of those between the top of the table and its first full row of data.
std::optional<std::size_t> bestHeader(Rows head, std::size_t top, std::size_t firstFull, const Body& body) {
    std::optional<std::size_t> best;
    for (std::size_t row = top; row < firstFull; ++row) {
        if (!body.isWordy(head[row]) || !body.isWide(head[row]))
            continue;
        // Of several comments, the last is the one that may hold the names.
        if (!best || body.worthAsHeader(head[row]) > body.worthAsHeader(head[*best]) ||
            (isComment(head[*best].views()) && isComment(head[row].views())))
            best = row;
    }
    return best;
}

Start startAtHeader(Rows head, std::size_t header, const Body& body) {
    std::size_t data = header + 1;
    while (data + 1 < head.size() && data < header + 3 && body.isUnits(head[data]))
        ++data;
    return {header, data};
}

bool isForcedByPosition(const TableOptions& options) {
    return !options.kinds.empty() &&
           std::ranges::all_of(options.kinds, [](const auto& entry) { return entry.first.starts_with("column_"); });
}

Start findStart(Rows head, const Body& body, const TableOptions& options) {
    std::size_t first = 0;
    if (!options.skipRows) {
        const std::size_t top = endOfPreamble(head, body);
        for (first = top; first < head.size() && !body.isData(head[first]);)
            ++first;
        if (const std::optional<std::size_t> best = bestHeader(head, top, first, body))
            first = *best;
        else if (first == head.size())
            first = top;
        else // The first rows of data may have too many gaps to pass for full ones.
            while (first > top && body.count(head[first - 1], isValue) > 0 && !body.isWordy(head[first - 1]))
                --first;
    }
    const bool hasHeader = options.header
                               ? *options.header
                               : body.isWordy(head[first]) || namesForcedColumn(head[first], options) ||
                                     (!isForcedByPosition(options) && isUnusualHeader(head.subspan(first), body));
    return hasHeader ? startAtHeader(head, first, body) : Start{std::nullopt, first};
}

/// One column with decimal commas looks just like a title over two columns without names.
void refuseSplitDecimals(Rows head, const Start& start, const Body& body, const TableOptions& options) {
    if (start.header || start.data != 1 || body.width() != 2 || head[0].cells.size() != 1 || options.header ||
        !options.decimal.empty() || head[1].number != head[0].number + 1 || body.count(head[1], isValue) != 2)
        return;
    throw Error("It is not clear whether ", describeRows(head.first(1)),
                R"( is a title or names a column with decimal commas. Set data.skip_rows = 1 or data.decimal = ",".)");
}

/// Refuses to skip, as titles, a row of names with rows below it that all have their values in the same columns.
void refuseTableAbove(Rows above, const KeptRow& start) {
    const auto shapeOf = [](const KeptRow& row) { return mapped(row.cells, isValue); };
    for (std::size_t top = 0; top + 1 < above.size(); ++top) {
        const std::size_t width = filledCount(above[top].views());
        if (width < 2 || isComment(above[top].views()) || std::ranges::any_of(above[top].cells, isValue) ||
            std::ranges::none_of(above[top + 1].cells, isValue))
            continue;
        // Details such as "Version,2" come in pairs, so it takes more of those.
        const std::size_t enough = width > 2 ? 3 : 6;
        const Rows below = above.subspan(top + 1, std::min(enough, above.size() - top - 1));
        const auto isAlike = [&](const KeptRow& row) {
            return filledCount(row.views()) == width && shapeOf(row) == shapeOf(below.front());
        };
        if (below.size() == enough && std::ranges::all_of(below, isAlike))
            throw Error("One table seems to start at ", describeRows(above.subspan(top, 1)), ", and a second table at ",
                        describeRows({&start, 1}),
                        ". Keep one table in a file or, to read the second, set "
                        "data.skip_rows = ",
                        start.number - 1, '.');
    }
}

/// The header's cells, moved to stand over the columns that they name.
std::vector<std::string> alignedNames(std::vector<std::string> names, const Body& body, char delimiter, Notes& notes) {
    // NumPy writes the header as a comment.
    if (names.front() == "#" && names.size() == body.width() + 1)
        names.erase(names.begin());
    else if (names.front().starts_with("# ") && !names.front().starts_with("# of "))
        names.front().erase(0, 2);
    // R and pandas print no name over the row labels. Between commas, the extra cell may be a split decimal instead.
    if (names.size() + 1 == body.width() && (delimiter == ' ' || delimiter == '\t')) {
        names.insert(names.begin(), "");
        notes.emplace_back("The header has one name too few, so the first column was taken to be row labels.");
    }
    return names;
}

std::vector<ColumnLayout> nameColumns(const std::vector<std::string>& names, const Body& body, Notes& notes) {
    std::vector<ColumnLayout> columns;
    std::set<std::string> written;
    std::ranges::transform(names, std::inserter(written, written.end()), tidyName);
    std::map<std::string, int> uses;
    std::vector<std::string> renamed;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const bool isNamed = !names[column].empty();
        const std::string wanted = isNamed ? tidyName(names[column]) : positionName(column);
        std::string name = wanted;
        if (int& use = uses[wanted]; ++use > 1) {
            while (!written.insert(name = concat(wanted, '_', use)).second)
                ++use;
            renamed.push_back(inQuotes(name));
        }
        columns.push_back({name, isNamed, body.holdsValues(column)});
    }
    if (!renamed.empty())
        notes.push_back(concat("Columns that repeat an earlier name are called ", listed(renamed), '.'));
    return columns;
}

} // namespace

std::string describeRows(std::span<const KeptRow> rows) {
    std::vector<std::string> cells;
    std::ranges::copy_if(rows.front().cells, std::back_inserter(cells), [](const auto& cell) { return !cell.empty(); });
    const std::string start = inQuotes(joined(std::span(cells).first(std::min<std::size_t>(cells.size(), 4))) +
                                       (cells.size() > 4 ? ", …" : ""));
    if (rows.size() == 1)
        return concat("row ", formatCount(rows.front().number), " (", start, ')');
    return concat("rows ", formatCount(rows.front().number), " to ", formatCount(rows.back().number), " (from ", start,
                  ')');
}

Layout findLayout(const RowSource& source, const TableOptions& options, Notes& notes) {
    const std::vector<KeptRow> rows = readHead(source, options.skipRows.value_or(0));
    const Rows head = options.format1 ? Rows(rows) : firstTable(rows);
    if (head.empty())
        throw Error(options.skipRows > 0 ? "Nothing lies below the rows that data.skip_rows skips." : "It is empty.");
    const Body body(head);
    const Start start = findStart(head, body, options);
    if (source.delimiter == ',')
        refuseSplitDecimals(head, start, body, options);
    if (start.data == head.size())
        throw Error("It has a header but no rows of data. If ", describeRows(head.last(1)),
                    " is data, set data.header = false.");

    const std::size_t top = start.header.value_or(start.data);
    if (!options.format1)
        refuseTableAbove(head.first(top), head[top]);
    if (top > 0)
        notes.push_back(concat("Skipped ", describeRows(head.first(top)),
                               ", above the table. Set data.skip_rows if the table starts elsewhere."));
    Layout layout{.sample = {head.begin() + static_cast<std::ptrdiff_t>(start.data), head.end()}};
    std::vector<std::string> names;
    if (start.header) {
        if (const std::size_t below = start.data - *start.header - 1; below > 0)
            notes.push_back(concat("Skipped ", describeRows(head.subspan(*start.header + 1, below)),
                                   ", below the header, as units or further names."));
        layout.header = head[*start.header].cells;
        layout.hasUnits = start.data > *start.header + 1;
        if (!options.header && !body.isWordy(head[*start.header]) && !namesForcedColumn(head[*start.header], options))
            notes.push_back(concat("Took ", describeRows(head.subspan(*start.header, 1)),
                                   " as the header. If it is data, set data.header = false."));
        names = alignedNames(layout.header, body, source.delimiter, notes);
    } else if (!options.header) {
        notes.emplace_back("The first row looks like data, so the columns are called column_1, column_2 and so on. "
                           "If it names them, set data.header = true.");
    }
    // In text, a cell beyond the header is a sign of a stray delimiter. A workbook has no such accidents.
    if (source.delimiter == 0)
        for (const KeptRow& row : layout.sample)
            names.resize(std::max(names.size(), row.cells.size()));
    else if (!start.header)
        names.resize(body.width());
    layout.columns = nameColumns(names, body, notes);
    return layout;
}

} // namespace cairn::reading
