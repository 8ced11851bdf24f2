#include "core/data/reading/later_headers.h"

#include "core/data/reading/cells.h"

#include <algorithm>
#include <set>

namespace cairn::reading {
namespace {

bool startsAsNumber(std::string_view cell) {
    return !cell.empty() && (isDigit(cell.front()) || cell.front() == '-' || cell.front() == '$');
}

/// A reading such as <0.5.
bool isBound(std::string_view cell) {
    return cell.starts_with('<') || cell.starts_with('>');
}

bool areEqualButForCase(std::string_view one, std::string_view other) {
    return std::ranges::equal(one, other, [](char a, char b) { return (a | 0x20) == (b | 0x20); });
}

} // namespace

std::vector<std::size_t> positionsOfNames(Cells header, Cells row) {
    if (filledCount(row) != filledCount(header))
        return {};
    // Names that differ only in case or blanks are told apart by their exact spelling, where the row has it.
    const bool isExact = std::multiset(header.begin(), header.end()) == std::multiset(row.begin(), row.end());
    const auto keyOf = [&](std::string_view name) { return isExact ? std::string(name) : looseName(name); };
    std::multimap<std::string, std::size_t> unclaimed;
    for (std::size_t column = 0; column < std::max(row.size(), header.size()); ++column)
        unclaimed.emplace(column < row.size() ? keyOf(row[column]) : "", column);
    std::vector<std::size_t> positions;
    for (const std::string_view name : header) {
        const auto [found, end] = unclaimed.equal_range(keyOf(name));
        if (found == end)
            return {};
        positions.push_back(found->second);
        unclaimed.erase(found);
    }
    return positions;
}

LaterHeaders::LaterHeaders(const Layout& layout, const TableOptions& options)
    : m_header(layout.header.begin(), layout.header.end()), m_missing(options.missing) {
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        if (layout.columns[column].holdsValues) {
            m_valueColumns.push_back(column);
            continue;
        }
        std::set<std::string_view> seen;
        for (const KeptRow& row : layout.sample)
            if (column < row.cells.size() && !row.cells[column].empty() && !seen.insert(row.cells[column]).second)
                m_labels[column].insert(row.cells[column]);
    }
    m_blendsIn = m_valueColumns.empty() || std::ranges::any_of(m_header, isValue);
}

bool LaterHeaders::mayBeNames(Cells cells) const {
    const auto holdsNumber = [&](std::size_t column) { return column < cells.size() && startsAsNumber(cells[column]); };
    if (!m_valueColumns.empty() && std::ranges::none_of(m_valueColumns, holdsNumber))
        return true;
    const auto isName = [&](std::string_view cell) {
        return std::ranges::any_of(m_header, [&](std::string_view name) { return areEqualButForCase(name, cell); });
    };
    return m_blendsIn && cells.size() > 1 && (isName(cells[0]) || isName(cells[1]));
}

std::vector<std::size_t> LaterHeaders::positionsIn(Cells cells) const {
    return m_header.size() > 1 && (m_blendsIn || isUnits(cells)) ? positionsOfNames(m_header, cells)
                                                                 : std::vector<std::size_t>();
}

bool LaterHeaders::namesOtherColumns(Cells cells, bool isApart) const {
    const std::size_t filled = filledCount(cells);
    const std::size_t words = wordsForValues(cells);
    if (filled < 2 || (words == 0 && !m_blendsIn))
        return false;
    const auto isFilledWithValues = [&](std::size_t column) { return column < cells.size() && !cells[column].empty(); };
    const auto valueCells = static_cast<std::size_t>(std::ranges::count_if(m_valueColumns, isFilledWithValues));
    const auto isKnown = [&](const auto& labels) {
        return labels.first < cells.size() && labels.second.contains(cells[labels.first]);
    };
    // The same word in several columns, such as "refused", is an answer and not a name.
    if (words == valueCells && words >= (isApart ? 1U : 2U) && filled == filledWidth(cells) &&
        (isApart || std::ranges::none_of(m_labels, isKnown)) && std::ranges::none_of(cells, isBound))
        return true;
    std::set<std::string> names;
    std::ranges::transform(m_header, std::inserter(names, names.end()), looseName);
    std::size_t known = 0;
    for (const std::string_view cell : cells)
        known += isWord(cell) ? names.erase(looseName(cell)) : 0;
    return known >= 2 && known * 2 >= filled;
}

bool LaterHeaders::isUnits(Cells cells) const {
    return wordsForValues(cells) > 0 && std::ranges::none_of(cells, isValue);
}

std::size_t LaterHeaders::wordsForValues(Cells cells) const {
    std::set<std::string_view> words;
    for (const std::size_t column : m_valueColumns) {
        if (column >= cells.size() || cells[column].empty() || std::ranges::count(m_missing, cells[column]) > 0)
            continue;
        if (isValue(cells[column]))
            return 0;
        if (!meansMissing(cells[column]) && !meansNoValue(cells[column]))
            words.insert(cells[column]);
    }
    return words.size();
}

} // namespace cairn::reading
