#include "core/data/reading/gather_cells.h"

#include "core/base/lists.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/column_clues.h"
#include "core/data/reading/label_clues.h"
#include "core/data/reading/number_cell.h"
#include "core/platform/memory.h"

#include <set>
#include <utility>

namespace cairn::reading {
namespace {

constexpr std::int64_t mostRows = 1'000'000'000;

/// What the numbers in the first rows say about the decimal mark.
struct DecimalEvidence {
    DecimalVotes votes;
    bool hasAmbiguous = false;

    explicit DecimalEvidence(const Layout& layout) {
        for (const KeptRow& row : layout.sample)
            for (std::size_t column = 0; column < std::min(row.cells.size(), layout.columns.size()); ++column)
                if (layout.columns[column].holdsValues) {
                    const NumberReadings readings = readNumber(row.cells[column]);
                    votes.add(readings);
                    hasAmbiguous = hasAmbiguous || readings.isAmbiguous();
                }
    }
};

void settleDecimal(GatheredCells& gathered, const DecimalEvidence& evidence, char delimiter,
                   const TableOptions& options) {
    gathered.isDecimalSettled = true;
    if (!options.decimal.empty()) {
        gathered.decimal = options.decimal.front();
    } else if (const char shown = evidence.votes.clearWinner(); shown != 0) {
        gathered.decimal = shown;
        // A workbook stores its numbers without any spelling.
        gathered.isDecimalSettled = delimiter != 0 || shown == ',';
    } else if (options.like && !options.like->decimal.empty()) {
        gathered.decimal = options.like->decimal.front();
    } else {
        gathered.decimal = delimiter == ',' ? '.' : 0;
        gathered.isDecimalSettled = delimiter == ',' && evidence.hasAmbiguous;
    }
}

/// The mark that the whole of the columns show, for when their first rows left it open.
char decimalOfAllRows(const GatheredCells& gathered, const Layout& layout) {
    DecimalVotes votes;
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        const PackedTexts& entries = gathered.columns[column].texts.entries;
        for (std::size_t entry = 0; entry < entries.size() && layout.columns[column].holdsValues; ++entry)
            votes.add(readNumber(entries[entry]));
    }
    return votes.clearWinner();
}

/// Whether a column that starts with these plain numbers may turn out to need their spelling.
bool mayNeedSpelling(std::span<const double> numbers, const Layout& layout, std::size_t index) {
    std::set<std::string_view> cells;
    for (const KeptRow& row : layout.sample)
        if (index < row.cells.size())
            cells.insert(row.cells[index]);
    const auto hasTwin = [&](std::string_view cell) {
        return cell.ends_with(".10") && cells.contains(cell.substr(0, cell.size() - 1));
    };
    const auto isBare = [](std::string_view cell) { return std::ranges::all_of(cell, isDigit); };
    return (std::ssize(cells) <= 2 * mostLevels && std::ranges::any_of(cells, hasTwin)) ||
           (!std::ranges::all_of(cells, isBare) &&
            identifiesRows(numbers, layout.columns[index].name, layout.columns.size()));
}

ColumnCells startColumn(const Layout& layout, std::size_t index, const TableOptions& options,
                        const GatheredCells& gathered) {
    const std::string& name = layout.columns[index].name;
    const auto forced = options.kinds.find(name);
    // Identifiers keep their text, which may have leading zeros or more digits than a double.
    if (forced == options.kinds.end() ? isIdentifierName(name) : forced->second != ColumnKind::Number)
        return {};
    if (options.like && options.like->columnDecimals.contains(name))
        return {};
    const bool isSurelyNumbers = options.format1 || forced != options.kinds.end();
    const ColumnCells numbers(gathered.decimal, isSurelyNumbers || isQuantityName(name));
    ColumnCells attempt = numbers;
    for (const KeptRow& row : layout.sample)
        if (index < row.cells.size())
            attempt.append(row.cells[index], gathered.missing);
    return attempt.gaveUp() || (!isSurelyNumbers && mayNeedSpelling(attempt.numbers, layout, index)) ? ColumnCells()
                                                                                                     : numbers;
}

/// One scan of the file, which fills some of the columns.
class Pass {
public:
    Pass(GatheredCells& gathered, std::vector<std::size_t> columns, Progress progress, bool isFirst)
        : m_gathered(gathered), m_columns(std::move(columns)), m_progress(std::move(progress)), m_isFirst(isFirst) {}

    void run(const RowSource& source, const Layout& layout, const TableOptions& options, std::int64_t end) {
        const auto visit = [&](const Row& row) {
            if (row.fraction > m_fraction)
                reach(row.fraction);
            for (const std::size_t column : m_columns)
                m_gathered.columns[column].append(row.cells[column], m_gathered.missing);
            ++m_rows;
            return true;
        };
        const auto scanAbove = [&](const RowVisitor& take) {
            source.scan([&](const Row& row) { return row.number < end && take(row); });
        };
        const RowSource above{scanAbove, source.delimiter};
        m_gathered.notes.clear();
        m_gathered.rowNumbers = scanDataRows(above, layout, options, visit, m_gathered.notes);
        extend(m_gathered.notes, *source.notes);
    }

private:
    void reach(double fraction) {
        m_progress.update(std::llround(m_fraction * 1000), 1000);
        if (m_rows >= m_nextForecast) {
            forecast();
            m_nextForecast = m_rows * 2;
        }
        m_fraction = fraction;
    }

    /// Scales up what the rows so far have taken.
    void forecast() {
        const double rows = static_cast<double>(m_rows) / m_fraction;
        double bytes = 0;
        for (const ColumnCells& column : m_gathered.columns)
            bytes += static_cast<double>(column.bytes()) / (m_isFirst ? m_fraction : 1);
        requireMemory(bytes, concat("Its rows, about ", formatCount(std::llround(rows)), ','),
                      "Use fewer rows or columns.");
        if (rows > mostRows)
            throw Error("It has more than ", formatCount(mostRows), " rows, which is the limit. Use fewer.");
        // Growing by copying would need the memory twice. Room that stays untouched costs nothing.
        if (std::exchange(m_isReserved, true))
            return;
        for (const std::size_t column : m_columns)
            m_gathered.columns[column].reserve(static_cast<std::size_t>(rows * 1.25));
    }

    GatheredCells& m_gathered;
    std::vector<std::size_t> m_columns;
    Progress m_progress;
    bool m_isFirst;
    double m_fraction = 0;
    std::int64_t m_rows = 0;
    std::int64_t m_nextForecast = 100;
    bool m_isReserved = false;
};

} // namespace

GatheredCells gatherCells(const RowSource& source, const Layout& layout, const TableOptions& options, std::int64_t end,
                          const Progress& progress) {
    GatheredCells gathered{.missing = MissingCells(options.missing)};
    const DecimalEvidence evidence(layout);
    settleDecimal(gathered, evidence, source.delimiter, options);
    std::vector<std::size_t> all;
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        gathered.columns.push_back(startColumn(layout, column, options, gathered));
        all.push_back(column);
    }
    Pass(gathered, all, progress.between(0, 0.8), true).run(source, layout, options, end);

    std::vector<std::size_t> again;
    for (const std::size_t column : all) {
        if (gathered.columns[column].gaveUp()) {
            gathered.columns[column] = {};
            again.push_back(column);
        }
    }
    if (!again.empty())
        Pass(gathered, again, progress.between(0.8, 1), false).run(source, layout, options, end);
    if (gathered.decimal == 0 && evidence.hasAmbiguous && !options.format1) {
        gathered.decimal = decimalOfAllRows(gathered, layout);
        gathered.isDecimalSettled = gathered.decimal != 0;
    }
    return gathered;
}

} // namespace cairn::reading
