#pragma once

#include "core/data/reading/table_options.h"

#include <algorithm>
#include <unordered_map>

namespace cairn::reading {

/// The user's own spellings of a missing cell.
class MissingCells {
public:
    explicit MissingCells(const std::vector<std::string>& spellings);

    bool matches(std::string_view cell) const { return std::ranges::find(m_texts, cell) != m_texts.end(); }
    /// A spelling such as -200 also stands for -200.0.
    bool matches(double number) const { return !m_numbers.empty() && std::ranges::count(m_numbers, number) > 0; }

private:
    std::vector<std::string> m_texts;
    std::vector<double> m_numbers;
};

/// One way in which a column says that a cell is missing.
struct MissingMark {
    std::string spelling;
    std::int64_t count = 0;
};

/// A column's cells as text. Repeats share one entry, so that each spelling is later examined once.
class TextCells {
public:
    /// Nearly every cell is looked up, and in a sparse map at the first probe.
    TextCells() { m_known.max_load_factor(0.125F); }

    void append(std::string_view cell, const MissingCells& missing);
    /// Counts a cell among `marks` if it is missing, and gives its code.
    std::optional<std::int32_t> countIfMissing(std::string_view cell, const MissingCells& missing);
    /// Makes an entry of one of the `marks`. No cell may be appended afterwards.
    void keep(std::size_t mark);

    PackedTexts entries;
    /// For each row, a position in `entries`, or for a missing cell -1 less its position in `marks`.
    std::vector<std::int32_t> codes;
    /// For each entry, the number of rows that hold it.
    std::vector<std::int32_t> counts;
    /// The first is the empty cell.
    std::vector<MissingMark> marks{1};

    /// The row where an entry first turns up.
    std::int64_t firstRow(std::size_t entry) const;
    /// The number of cells that are not missing.
    std::int64_t present() const;

private:
    struct Hash {
        using is_transparent = void;
        /// Not noexcept, which makes the map store each hash instead of working it out again at every probe.
        std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    };
    std::unordered_map<std::string, std::int32_t, Hash, std::equal_to<>> m_known;
};

/// Gathers one column. Plain numbers, the usual case, go straight to their values and keep no text.
class ColumnCells {
public:
    /// For cells of any sort.
    ColumnCells() = default;
    /// For plain numbers with this decimal mark; 0 admits whole numbers only. `admitsPadding` lets 007 pass.
    ColumnCells(char decimal, bool admitsPadding)
        : m_state(State::Numbers), m_decimal(decimal), m_admitsPadding(admitsPadding) {}

    void append(std::string_view cell, const MissingCells& missing);
    void reserve(std::size_t rows);
    std::size_t bytes() const;

    bool holdsNumbers() const { return m_state == State::Numbers; }
    /// A cell was no plain number, so the column has to be gathered again, as text.
    bool gaveUp() const { return m_state == State::GaveUp; }

    std::vector<double> numbers;
    /// Beside `numbers`, it only counts the missing cells.
    TextCells texts;

private:
    enum class State { Texts, Numbers, GaveUp };
    State m_state = State::Texts;
    char m_decimal = 0;
    bool m_admitsPadding = false;
};

} // namespace cairn::reading
