#include "core/data/reading/missing_codes.h"

#include "core/base/extent.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/data/reading/column_cells.h"

#include <array>
#include <cmath>
#include <set>

namespace cairn::reading {
namespace {

/// A code can hide behind one that lies further out, so the search is repeated.
constexpr int mostRounds = 3;

bool contains(std::span<const double> numbers, double number) {
    return std::ranges::find(numbers, number) != numbers.end();
}

struct Range : Extent {
    /// Negative inside the range.
    double distanceTo(double number) const { return std::max(least - number, number - most); }
    /// A large negative number, where nothing else is negative.
    bool isOfOtherSign(double number) const { return number <= -9 && least >= 0; }
};

Range rangeWithout(const Column& column, std::span<const double> codes) {
    Range range;
    for (const double number : column.numbers)
        if ((number < range.least || number > range.most) && !contains(codes, number))
            range.take(number);
    return range;
}

/// -99, 999, -999.9 and the like, and the ends of 16-bit and 32-bit numbers.
bool isClassic(double number) {
    static constexpr std::array others{-999.25, -32768.0, -32767.0, -2147483648.0, 2147483647.0};
    return contains(others, number) ||
           (std::abs(number) >= 99 && numberText(number).find_first_not_of("-9.") == std::string::npos);
}

bool hasManyValues(const Column& column) {
    std::set<double> seen;
    for (const double number : column.numbers)
        if (!std::isnan(number) && seen.insert(number).second && seen.size() > 10)
            return true;
    return false;
}

/// A column's least or greatest number, as a suspect.
struct Extreme {
    const Column* column = nullptr;
    std::int64_t count = 0;
    bool isFar = false;
    /// Whether it fills many cells.
    bool isCommon = false;
    /// Whether it stands apart at all, as a cap on a long tail also does.
    bool isApart = false;
};

Extreme examine(const Column& column, double number, std::vector<double> codes) {
    codes.push_back(number);
    const Range rest = rangeWithout(column, codes);
    Extreme extreme{&column, std::ranges::count(column.numbers, number)};
    if (!(rest.width() > 0))
        return extreme;
    const double gap = rest.distanceTo(number);
    extreme.isCommon = extreme.count >= 20 || (extreme.count >= 3 && extreme.count * 200 >= std::ssize(column.numbers));
    extreme.isApart = gap > rest.width();
    // Caps and long tails are on the positive side, so a code there has to be much further off.
    if (number > 0)
        extreme.isFar = gap > 7 * rest.width() && number > 3 * rest.most;
    else if (isClassic(number))
        extreme.isFar = gap > rest.width() / 2 || (rest.isOfOtherSign(number) && extreme.count > 1);
    else
        extreme.isFar = extreme.isApart || rest.isOfOtherSign(number);
    // Among a few levels, such as -1, 1 and 2, any may lie apart.
    if (!isClassic(number) && !rest.isOfOtherSign(number))
        extreme.isFar = extreme.isFar && hasManyValues(column);
    return extreme;
}

bool isCode(double number, std::span<const Extreme> extremes, std::size_t numberColumns) {
    const auto far = std::ranges::count_if(extremes, &Extreme::isFar);
    const auto filled = std::ranges::count_if(extremes, [](const Extreme& one) { return one.isFar && one.isCommon; });
    const auto apart = std::ranges::count_if(extremes, [](const Extreme& one) { return one.isApart && one.isCommon; });
    const int many = numberColumns <= 3 ? 2 : 3;
    if (isClassic(number) && apart >= many)
        return true;
    // Where most columns reach it gradually, it is the end of their scale, as 255 is for pixels.
    if (far * 3 < std::ssize(extremes))
        return false;
    if (!isClassic(number))
        return filled >= many;
    return number < 0 ? far > 0 : filled > 0 && (number >= 999 || far > 1);
}

std::vector<double> findCodes(std::span<Column* const> columns, const MissingCells& spared,
                              std::vector<std::string>& notes) {
    std::vector<double> codes;
    std::vector<std::string> doubts;
    for (int round = 0; round < mostRounds; ++round) {
        std::map<double, std::vector<const Column*>> ends;
        for (const Column* column : columns)
            if (const Range range = rangeWithout(*column, codes); range.width() > 0) {
                if (range.least < 0)
                    ends[range.least].push_back(column);
                if (range.most >= 99)
                    ends[range.most].push_back(column);
            }
        std::vector<double> found;
        doubts.clear();
        for (const auto& [end, holders] : ends) {
            const double number = end;
            if (spared.matches(number) || (holders.size() < 2 && !isClassic(number)))
                continue;
            const auto extremes = mapped(holders, [&](const Column* one) { return examine(*one, number, codes); });
            if (isCode(number, extremes, columns.size())) {
                found.push_back(number);
                continue;
            }
            for (const Extreme& extreme : extremes)
                if (extreme.isApart && extreme.count > 1 && isClassic(number))
                    doubts.push_back(concat("Column ", inQuotes(extreme.column->name), " has ", numberText(number),
                                            " in ", counted(extreme.count, "cell"),
                                            ", which was kept as a value. If it means missing, list it in "
                                            "data.missing."));
        }
        if (found.empty())
            break;
        extend(codes, found);
    }
    extend(notes, doubts);
    return codes;
}

/// For each column, the codes that lie among its values or close to them.
std::map<std::string, std::vector<double>> findKeptNumbers(std::span<Column* const> columns,
                                                           std::span<const double> codes) {
    std::map<std::string, std::vector<double>> kept;
    for (const Column* column : columns) {
        const Range range = rangeWithout(*column, codes);
        for (const double code : codes)
            if (range.width() > 0 && range.distanceTo(code) <= range.width() / 4 && !range.isOfOtherSign(code))
                kept[column->name].push_back(code);
    }
    return kept;
}

void applyCode(double code, std::span<Column* const> columns, Table& table) {
    std::int64_t cells = 0;
    std::vector<std::string> emptied;
    std::vector<std::string> spared;
    for (Column* column : columns) {
        const std::int64_t count = std::ranges::count(column->numbers, code);
        if (count == 0)
            continue;
        const auto kept = table.spelling.keptNumbers.find(column->name);
        if (kept != table.spelling.keptNumbers.end() && contains(kept->second, code)) {
            spared.push_back(inQuotes(column->name));
            continue;
        }
        std::ranges::replace(column->numbers, code, std::numeric_limits<double>::quiet_NaN());
        column->missing += count;
        cells += count;
        emptied.push_back(inQuotes(column->name));
    }
    if (cells > 0)
        table.notes.push_back(concat("Read ", numberText(code), " as missing in ", counted(cells, "cell"), " of ",
                                     listed(emptied, 4),
                                     ", since it lies far from the other values. If it is a value, "
                                     "set data.find_missing_codes = false."));
    if (!spared.empty())
        table.notes.push_back(concat("Kept ", numberText(code), " in ", listed(spared, 4),
                                     ", where it lies among the other values. If it means missing there too, list it "
                                     "in data.missing."));
}

} // namespace

void applyMissingCodes(Table& table, const TableOptions& options) {
    std::vector<Column*> columns;
    for (Column& column : table.columns)
        if (column.kind == ColumnKind::Number)
            columns.push_back(&column);
    Spelling& spelling = table.spelling;
    const MissingCells spared(options.notMissing);
    if (options.like) {
        spelling.missingCodes = options.like->missingCodes;
        std::erase_if(spelling.missingCodes, [&](double code) { return spared.matches(code); });
        spelling.keptNumbers = options.like->keptNumbers;
    } else {
        spelling.missingCodes = findCodes(columns, spared, table.notes);
        if (!spelling.missingCodes.empty())
            spelling.keptNumbers = findKeptNumbers(columns, spelling.missingCodes);
    }
    for (const double code : spelling.missingCodes)
        applyCode(code, columns, table);
    for (Column* column : columns)
        if (column->missing == table.rows && !options.kinds.contains(column->name))
            *column = {.name = column->name, .missing = table.rows};
}

} // namespace cairn::reading
