#pragma once

#include "core/base/text.h"
#include "core/data/reading/rows.h"

#include <algorithm>

namespace cairn::reading {

inline bool isAscii(char letter) {
    return static_cast<unsigned char>(letter) < 0x80;
}

/// Without blanks at either end, nor the no-break spaces and NULs that exports pad cells with.
std::string_view withoutPadding(std::string_view cell);
/// A quick test that spares most cells the call above.
inline bool mayBePadded(std::string_view cell) {
    const auto isVisible = [](char letter) { return isAscii(letter) && letter > ' '; };
    return !cell.empty() && !(isVisible(cell.front()) && isVisible(cell.back()));
}

/// 007, but not 0 or 0.7.
inline bool isZeroPadded(std::string_view cell) {
    // Both characters in one test, since a branch on either alone is a coin toss in a column of decimals.
    return cell.size() > 1 && static_cast<unsigned>(cell[0] * 256 + cell[1] - ('0' * 256 + '0')) < 10 &&
           std::ranges::all_of(cell, isDigit);
}

/// With accents composed and no-break spaces made plain, so that text from macOS or the web equals the same text from
/// elsewhere.
std::string composed(std::string_view cell);

/// NA, n/a, ?, *** and the like: missing in a column of any kind.
bool meansMissing(std::string_view cell);
/// A dash, "none" and the like: missing among numbers or dates, but a fair name for a category.
bool meansNoValue(std::string_view cell);
/// A number or a date, in any spelling.
bool isValue(std::string_view cell);
/// Neither a value nor a way to say that there is none.
bool isWord(std::string_view cell);

std::size_t filledCount(Cells cells);
/// The number of cells up to the last one that is filled.
std::size_t filledWidth(Cells cells);
/// A line drawn with dashes or the like, as under the names of a printed table.
bool isRule(Cells cells);
/// Starts with a lone #, unlike a colour such as #ff8800.
bool isComment(Cells cells);
/// The commonest of the sizes; the larger on a tie, and 0 if there are none.
std::size_t commonest(const std::vector<std::size_t>& sizes);

} // namespace cairn::reading
