#include "core/data/reading/cells.h"

#include "core/base/text.h"
#include "core/data/reading/date_cell.h"
#include "core/data/reading/number_cell.h"

#include <QString>

#include <algorithm>
#include <array>
#include <map>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

bool madeOf(std::string_view cell, std::string_view letters) {
    return std::ranges::all_of(cell, [&](char one) { return std::ranges::find(letters, one) != letters.end(); });
}

} // namespace

std::string_view withoutPadding(std::string_view cell) {
    // 0x1A is the end-of-file mark of DOS programs.
    static constexpr std::array pads{" "sv,    "\t"sv,     "\r"sv,     "\n"sv,    "\0"sv,
                                     "\x1A"sv, "\u00A0"sv, "\u200B"sv, "\uFEFF"sv};
    for (std::size_t before = 0; mayBePadded(cell) && cell.size() != before;) {
        before = cell.size();
        for (const std::string_view pad : pads) {
            if (cell.starts_with(pad))
                cell.remove_prefix(pad.size());
            if (cell.ends_with(pad))
                cell.remove_suffix(pad.size());
        }
    }
    return cell;
}

std::string composed(std::string_view cell) {
    if (std::ranges::all_of(cell, isAscii))
        return std::string(cell);
    return QString::fromUtf8(cell)
        .normalized(QString::NormalizationForm_C)
        .replace(QChar::Nbsp, QChar::Space)
        .toStdString();
}

bool meansMissing(std::string_view cell) {
    // Letter case counts: Na is sodium, and Nan is a name.
    static constexpr std::array spellings{
        "NA"sv,   "na"sv,  "N/A"sv,     "n/a"sv,     "N/a"sv,   "N.A."sv,  "n.a."sv,   "<NA>"sv,   "NaN"sv,
        "nan"sv,  "NAN"sv, "-nan"sv,    "NaT"sv,     "NULL"sv,  "null"sv,  "Null"sv,   "(null)"sv, "\\N"sv,
        "#N/A"sv, "#NA"sv, "#DIV/0!"sv, "#VALUE!"sv, "#REF!"sv, "#NUM!"sv, "#NAME?"sv, "#NULL!"sv};
    // One star, or two, may be a mark of significance.
    return madeOf(cell, "?") || (cell.size() >= 3 && (madeOf(cell, "*") || madeOf(cell, "#"))) ||
           std::ranges::find(spellings, cell) != spellings.end();
}

bool meansNoValue(std::string_view cell) {
    static constexpr std::array spellings{"none"sv, "nil"sv,  "missing"sv,  "unknown"sv,  "nd"sv,
                                          "n.d."sv, "–"sv,    "—"sv,        "…"sv,        "inf"sv,
                                          "-inf"sv, "+inf"sv, "infinity"sv, "-infinity"sv};
    return madeOf(cell, "-.*_") ||
           (cell.size() < 10 && std::ranges::find(spellings, lowercased(cell)) != spellings.end());
}

bool isValue(std::string_view cell) {
    return readNumber(cell).isNumber() || readDate(cell).isDate();
}

bool isWord(std::string_view cell) {
    return !meansMissing(cell) && !meansNoValue(cell) && !isValue(cell);
}

std::size_t filledCount(Cells cells) {
    return cells.size() - std::ranges::count_if(cells, &std::string_view::empty);
}

std::size_t filledWidth(Cells cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty())
        --width;
    return width;
}

bool isRule(Cells cells) {
    if (!cells.empty() && !cells.front().empty() && isDigit(cells.front().back()))
        return false;
    return std::ranges::all_of(cells, [](std::string_view cell) { return madeOf(cell, "-=+:|`"); }) &&
           std::ranges::any_of(cells, [](std::string_view cell) { return cell.size() >= 3; });
}

bool isComment(Cells cells) {
    return !cells.empty() && (cells.front() == "#" || cells.front().starts_with("# "));
}

std::size_t commonest(const std::vector<std::size_t>& sizes) {
    std::map<std::size_t, std::size_t, std::greater<>> counts;
    for (const std::size_t size : sizes)
        ++counts[size];
    const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return most == counts.end() ? 0 : most->first;
}

} // namespace cairn::reading
