#pragma once

#include "core/data/reading/table_options.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cairn::reading {

/// Knows the spellings of a missing cell, and remembers which of them the file used.
class MissingCells {
public:
    explicit MissingCells(const std::vector<std::string>& extraSpellings);

    bool matches(std::string_view cell);
    /// A spelling such as -200 also stands for -200.0.
    bool matches(double number) const { return !m_numbers.empty() && std::ranges::count(m_numbers, number) > 0; }
    /// Without the empty cell, and without the user's own spellings.
    const std::set<std::string, std::less<>>& seen() const { return m_seen; }

private:
    std::vector<std::string> m_texts;
    std::vector<double> m_numbers;
    std::set<std::string, std::less<>> m_seen;
};

/// A column's cells as text. Repeats share one entry, so that each spelling is later examined once.
class TextCells {
public:
    void append(std::string_view cell, MissingCells& missing);

    PackedTexts entries;
    /// For each row, a position in `entries`, or -1 for a missing cell.
    std::vector<std::int32_t> codes;
    /// For each entry, the number of rows that hold it.
    std::vector<std::int32_t> counts;

    /// The row where an entry first turns up.
    std::int64_t firstRow(std::size_t entry) const;
    /// The number of cells that are not missing.
    std::int64_t present() const;

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    std::unordered_map<std::string, std::int32_t, Hash, std::equal_to<>> m_known;
};

/// Gathers one column. Plain numbers, the usual case, go straight to their values and keep no text.
class ColumnCells {
public:
    /// For cells of any sort.
    ColumnCells() = default;
    /// For plain numbers with this decimal mark; 0 admits whole numbers only.
    explicit ColumnCells(char decimal) : m_state(State::Numbers), m_decimal(decimal) {}

    void append(std::string_view cell, MissingCells& missing);
    void reserve(std::size_t rows);
    std::size_t bytes() const;

    bool holdsNumbers() const { return m_state == State::Numbers; }
    /// A cell was no plain number, so the column has to be gathered again, as text.
    bool gaveUp() const { return m_state == State::GaveUp; }

    std::vector<double> numbers;
    TextCells texts;

private:
    enum class State { Texts, Numbers, GaveUp };
    State m_state = State::Texts;
    char m_decimal = 0;
};

} // namespace cairn::reading
