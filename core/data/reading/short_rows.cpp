#include "core/data/reading/short_rows.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/number_cell.h"

namespace cairn::reading {
namespace {

/// Fewer numbers say nothing about their column's range.
constexpr std::int64_t fewestForRange = 10;

} // namespace

void ShortRows::Contents::add(std::string_view cell) {
    if (const NumberReadings readings = readNumber(cell); readings.isNumber()) {
        ++numbers;
        least = std::fmin(least, std::fmin(readings.withPoint, readings.withComma));
        most = std::fmax(most, std::fmax(readings.withPoint, readings.withComma));
    } else if (isValue(cell)) {
        ++dates;
    } else if (isWord(cell)) {
        ++words;
    }
}

bool ShortRows::Contents::admits(std::string_view cell) const {
    Contents one;
    one.add(cell);
    if (one.numbers > 0 && numbers >= fewestForRange)
        return one.most >= least - (most - least) && one.least <= most + (most - least);
    return words + dates + numbers == 0 || (one.words <= words && one.dates <= dates && one.numbers <= numbers);
}

ShortRows::ShortRows(const Layout& layout) : m_columns(layout.columns.size()) {
    for (const KeptRow& row : layout.sample)
        if (row.cells.size() == m_columns.size() && row.cells != layout.header)
            for (std::size_t column = 0; column < m_columns.size(); ++column)
                m_columns[column].add(row.cells[column]);
}

bool ShortRows::isShifted(Cells cells) const {
    const std::size_t lacking = m_columns.size() - cells.size();
    int gain = 0;
    for (std::size_t column = cells.size(); column-- > 0 && gain <= 0;)
        gain += static_cast<int>(m_columns[column + lacking].admits(cells[column])) -
                static_cast<int>(m_columns[column].admits(cells[column]));
    return gain > 0;
}

} // namespace cairn::reading
