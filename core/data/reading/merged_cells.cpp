#include "core/data/reading/merged_cells.h"

#include "core/data/reading/rows.h"

#include <QRegularExpression>

#include <algorithm>

namespace cairn::reading {

std::size_t columnOf(QStringView reference) {
    std::size_t column = 0;
    for (const QChar letter : reference)
        if (letter >= 'A' && letter <= 'Z')
            column = std::min(column * 26 + (letter.unicode() - 'A') + 1, mostColumns + 1);
    return std::max<std::size_t>(column, 1) - 1;
}

MergedCells::MergedCells(const XmlArchive& archive, const std::string& sheetPart) {
    // The ranges come after the cells, and parsing the XML to get there would double the time to read a sheet.
    static const QRegularExpression range(R"(<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+))");
    const QString text = QString::fromStdString(archive.textFrom(sheetPart, "mergeCells"));
    for (const QRegularExpressionMatch& match : range.globalMatch(text))
        m_ahead.push_back({match.capturedView(2).toInt(), match.capturedView(4).toInt(),
                           columnOf(match.capturedView(1)), columnOf(match.capturedView(3))});
    std::ranges::sort(m_ahead, std::greater<>(), &Range::top);
}

void MergedCells::fill(std::vector<std::string>& cells, std::int64_t row) {
    std::erase_if(m_open, [&](const Range& range) { return range.bottom < row; });
    for (; !m_ahead.empty() && m_ahead.back().top <= row; m_ahead.pop_back())
        if (Range& range = m_ahead.back(); range.top == row && range.left < cells.size()) {
            range.value = cells[range.left];
            if (!range.value.empty())
                m_open.push_back(std::move(range));
        }
    if (m_open.empty())
        return;
    const auto own = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); });
    if (own <= (std::ranges::count(m_open, row, &Range::top) > 0 ? 1 : 0))
        return;
    for (const Range& range : m_open) {
        cells.resize(std::max(cells.size(), range.right + 1));
        for (std::size_t column = range.left; column <= range.right; ++column) {
            m_filled += cells[column].empty() ? 1 : 0;
            cells[column] = range.value;
        }
    }
}

} // namespace cairn::reading
