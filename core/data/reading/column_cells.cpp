#include "core/data/reading/column_cells.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/number_cell.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace cairn::reading {
namespace {

/// Past this many spellings a column is no category, and looking for repeats costs more than it saves.
constexpr std::size_t mostSharedEntries = 20'000;

} // namespace

MissingCells::MissingCells(const std::vector<std::string>& spellings) {
    for (const std::string& spelling : spellings) {
        m_texts.emplace_back(withoutPadding(spelling));
        if (const double number = plainNumber(m_texts.back(), '.'); !std::isnan(number))
            m_numbers.push_back(number);
    }
}

std::optional<std::int32_t> TextCells::countIfMissing(std::string_view cell, const MissingCells& missing) {
    if (!cell.empty() && !missing.matches(cell) && (isDigit(cell.back()) || !meansMissing(cell)))
        return std::nullopt;
    const std::size_t mark = std::ranges::find(marks, cell, &MissingMark::spelling) - marks.begin();
    if (mark == marks.size())
        marks.push_back({std::string(cell)});
    ++marks[mark].count;
    return -1 - static_cast<std::int32_t>(mark);
}

void TextCells::append(std::string_view cell, const MissingCells& missing) {
    const bool isSharing = entries.size() < mostSharedEntries;
    if (const auto known = isSharing ? m_known.find(cell) : m_known.end(); known != m_known.end()) {
        const std::int32_t code = codes.emplace_back(known->second);
        if (code >= 0)
            ++counts[code];
        else
            ++marks[-1 - code].count;
        return;
    }
    if (codes.emplace_back(countIfMissing(cell, missing).value_or(static_cast<std::int32_t>(entries.size()))) >= 0) {
        entries.append(cell);
        counts.push_back(1);
    }
    if (isSharing)
        m_known.emplace(cell, codes.back());
}

void TextCells::keep(std::size_t mark) {
    std::ranges::replace(codes, -1 - static_cast<std::int32_t>(mark), static_cast<std::int32_t>(entries.size()));
    entries.append(marks[mark].spelling);
    counts.push_back(static_cast<std::int32_t>(std::exchange(marks[mark].count, 0)));
}

std::int64_t TextCells::firstRow(std::size_t entry) const {
    return std::ranges::find(codes, static_cast<std::int32_t>(entry)) - codes.begin();
}

std::int64_t TextCells::present() const {
    return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

void ColumnCells::append(std::string_view cell, const MissingCells& missing) {
    if (m_state == State::Texts) {
        texts.append(cell, missing);
    } else if (m_state == State::Numbers) {
        const double number = plainNumber(cell, m_decimal);
        if (std::isnan(number) ? texts.countIfMissing(cell, missing).has_value()
                               : m_admitsPadding || !isZeroPadded(cell)) {
            numbers.push_back(number);
        } else {
            m_state = State::GaveUp;
            numbers = std::vector<double>();
        }
    }
}

void ColumnCells::reserve(std::size_t rows) {
    if (m_state == State::Numbers)
        numbers.reserve(rows);
    else if (m_state == State::Texts)
        texts.codes.reserve(rows);
}

std::size_t ColumnCells::bytes() const {
    return numbers.size() * sizeof(double) + (texts.codes.size() + texts.counts.size()) * sizeof(std::int32_t) +
           texts.entries.bytes();
}

} // namespace cairn::reading
