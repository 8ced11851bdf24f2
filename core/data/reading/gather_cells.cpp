#include "core/data/reading/gather_cells.h"

#include "core/base/memory.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/column_clues.h"
#include "core/data/reading/number_cell.h"

#include <utility>

namespace cairn::reading {
namespace {

constexpr std::int64_t mostRows = 1'000'000'000;

char decimalOf(const RowSource& source, const Layout& layout, const TableOptions& options) {
    if (!options.decimal.empty())
        return options.decimal.front();
    DecimalVotes votes;
    for (const KeptRow& row : layout.sample)
        for (std::size_t column = 0; column < std::min(row.cells.size(), layout.columns.size()); ++column)
            if (layout.columns[column].holdsValues)
                votes.add(readNumber(row.cells[column]));
    // A few stray cells do not make a file one of mixed habits.
    if (votes.winner() != 0 && std::min(votes.point, votes.comma) * 20 <= std::max(votes.point, votes.comma))
        return votes.winner();
    return source.delimiter == ',' ? '.' : 0;
}

ColumnCells startColumn(const Layout& layout, std::size_t index, const TableOptions& options, char decimal) {
    const std::string& name = layout.columns[index].name;
    const auto forced = options.kinds.find(name);
    // Identifiers keep their text, which may have leading zeros or more digits than a double.
    if (forced == options.kinds.end() ? isIdentifierName(name) : forced->second != ColumnKind::Number)
        return {};
    ColumnCells trial(decimal);
    MissingCells missing(options.missing);
    for (const KeptRow& row : layout.sample)
        if (index < row.cells.size())
            trial.append(row.cells[index], missing);
    return trial.gaveUp() ? ColumnCells() : ColumnCells(decimal);
}

/// One scan of the file, which fills some of the columns.
class Pass {
public:
    Pass(GatheredCells& gathered, std::vector<std::size_t> columns, Progress progress, bool isFirst)
        : m_gathered(gathered), m_columns(std::move(columns)), m_progress(std::move(progress)), m_isFirst(isFirst) {}

    void run(const RowSource& source, const Layout& layout, std::int64_t end) {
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
        m_gathered.rowNumbers = scanDataRows(above, layout, visit, m_gathered.notes);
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
    GatheredCells gathered{.missing = MissingCells(options.missing), .decimal = decimalOf(source, layout, options)};
    std::vector<std::size_t> all;
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        gathered.columns.push_back(startColumn(layout, column, options, gathered.decimal));
        all.push_back(column);
    }
    Pass(gathered, all, progress.between(0, 0.8), true).run(source, layout, end);

    std::vector<std::size_t> again;
    for (const std::size_t column : all) {
        if (gathered.columns[column].gaveUp()) {
            gathered.columns[column] = {};
            again.push_back(column);
        }
    }
    if (!again.empty())
        Pass(gathered, again, progress.between(0.8, 1), false).run(source, layout, end);
    return gathered;
}

} // namespace cairn::reading
