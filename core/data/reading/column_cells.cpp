#include "core/data/reading/column_cells.h"

#include "core/data/reading/cells.h"
#include "core/data/reading/number_cell.h"

#include <algorithm>
#include <numeric>

namespace cairn::reading {
namespace {

/// Past this many spellings a column is no category, and looking for repeats costs more than it saves.
constexpr std::size_t mostSharedEntries = 20'000;

} // namespace

MissingCells::MissingCells(const std::vector<std::string>& extraSpellings) {
    for (const std::string& spelling : extraSpellings) {
        m_texts.emplace_back(withoutPadding(spelling));
        if (const double number = plainNumber(m_texts.back(), '.'); !std::isnan(number))
            m_numbers.push_back(number);
    }
}

bool MissingCells::matches(std::string_view cell) {
    if (cell.empty() || std::ranges::find(m_texts, cell) != m_texts.end())
        return true;
    if (isDigit(cell.back()) || !meansMissing(cell))
        return false;
    if (!m_seen.contains(cell))
        m_seen.emplace(cell);
    return true;
}

void TextCells::append(std::string_view cell, MissingCells& missing) {
    const bool isSharing = entries.size() < mostSharedEntries;
    const auto known = isSharing ? m_known.find(cell) : m_known.end();
    std::int32_t code = -1;
    if (known != m_known.end()) {
        code = known->second;
    } else {
        if (!missing.matches(cell)) {
            code = static_cast<std::int32_t>(entries.size());
            entries.append(cell);
            counts.push_back(0);
        }
        if (isSharing)
            m_known.emplace(cell, code);
    }
    if (code >= 0)
        ++counts[code];
    codes.push_back(code);
}

std::int64_t TextCells::firstRow(std::size_t entry) const {
    return std::ranges::find(codes, static_cast<std::int32_t>(entry)) - codes.begin();
}

std::int64_t TextCells::present() const {
    return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

void ColumnCells::append(std::string_view cell, MissingCells& missing) {
    if (m_state == State::Texts) {
        texts.append(cell, missing);
    } else if (m_state == State::Numbers) {
        const double number = plainNumber(cell, m_decimal);
        if (!std::isnan(number) || missing.matches(cell)) {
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
