#pragma once

#include "core/data/reading/layout.h"

#include <set>

namespace cairn::reading {

/// For each of the header's names, the position of that name in `row`. Empty unless the row has just those names.
std::vector<std::size_t> positionsOfNames(Cells header, Cells row);

/// Knows the header of a second table among rows of data.
class LaterHeaders {
public:
    LaterHeaders(const Layout& layout, const TableOptions& options);

    /// A quick test that rules out nearly every row of data.
    bool mayBeNames(Cells cells) const;
    /// As positionsOfNames, for the first table's header.
    std::vector<std::size_t> positionsIn(Cells cells) const;
    /// Whether the row names other columns than the first table has. It `isApart` if a gap or a title lies above it.
    bool namesOtherColumns(Cells cells, bool isApart) const;
    /// Whether it has no values, and words where the data has values.
    bool isUnits(Cells cells) const;

private:
    /// The different words in the columns that hold values; 0 if any of those has a value.
    std::size_t wordsForValues(Cells cells) const;

    /// For each column of words, the labels that repeat in its first rows.
    std::map<std::size_t, std::set<std::string_view>> m_labels;
    std::vector<std::string_view> m_header;
    std::vector<std::size_t> m_valueColumns;
    std::span<const std::string> m_missing;
    /// Whether only its names tell a header from data: the table has no values, or the header has some too.
    bool m_blendsIn = false;
};

} // namespace cairn::reading
