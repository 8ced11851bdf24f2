#include "core/data/reading/make_column.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/data/reading/cells.h"
#include "core/data/reading/column_clues.h"
#include "core/data/reading/date_cell.h"
#include "core/data/reading/label_clues.h"
#include "core/data/reading/number_cell.h"
#include "core/data/reading/workbook_source.h"

#include <QString>

#include <algorithm>
#include <utility>

namespace cairn::reading {
namespace {

constexpr std::int64_t mostCategories = 1000;

/// How well a column's cells fit as values.
struct Fit {
    std::int64_t values = 0;
    std::int64_t distinctValues = 0;
    std::int64_t strays = 0;
    std::int64_t distinctStrays = 0;
    /// Cells such as a dash, which count neither way.
    std::int64_t blanks = 0;
    std::optional<std::size_t> firstStray;

    Fit(const TextCells& cells, const Values& read) {
        for (std::size_t entry = 0; entry < cells.entries.size(); ++entry) {
            if (!std::isnan(read.ofEntry[entry])) {
                values += cells.counts[entry];
                ++distinctValues;
            } else if (meansNoValue(cells.entries[entry])) {
                blanks += cells.counts[entry];
            } else {
                strays += cells.counts[entry];
                ++distinctStrays;
                firstStray = firstStray.value_or(entry);
            }
        }
    }

    bool isGood() const {
        if (strays <= 1)
            return values > strays;
        if (distinctValues <= mostLevels)
            return strays * 100 <= values;
        return strays * 10 <= values || distinctStrays <= 3;
    }
};

/// Spares a column of words the cost of trying every entry as a number and as a date.
bool mayHoldValues(const TextCells& cells) {
    const std::size_t step = cells.entries.size() / 200 + 1;
    for (std::size_t entry = 0; entry < cells.entries.size(); entry += step)
        if (isValue(cells.entries[entry]))
            return true;
    return false;
}

Column leftOut(Column column, const ColumnContext& context) {
    if (!context.options.kinds.contains(context.layout.name))
        context.notes.push_back(concat(
            context.subject(), column.kind == ColumnKind::Text ? " looks like free text" : " looks like an identifier",
            ". If it is not, name its kind in data.kinds."));
    return column;
}

/// A cell as the user sees it.
std::string_view spellingOf(std::string_view cell, const ColumnContext& context) {
    return context.delimiter == 0 && !context.options.format1 ? asTyped(cell) : cell;
}

/// Takes back spellings of a missing cell, such as NA, that are labels in this column.
void keepLabels(TextCells& cells, const ColumnContext& context) {
    const TableOptions& options = context.options;
    const std::string& name = context.layout.name;
    std::vector<std::string> wanted = options.notMissing;
    if (options.like && options.like->keptLabels.contains(name))
        extend(wanted, options.like->keptLabels.at(name));
    for (std::size_t mark = 1; mark < cells.marks.size(); ++mark) {
        const auto [spelling, count] = cells.marks[mark];
        if (count == 0 || context.missing.matches(spelling))
            continue;
        const bool isWanted = std::ranges::count(wanted, spelling) > 0;
        const MeaningOfNa meaning =
            isWanted || options.like || options.format1 ? MeaningOfNa::Missing : meaningOfNa(cells, spelling, name);
        const std::string start =
            concat(context.subject(), " has ", inQuotes(spelling), " in ", counted(count, "cell"));
        if (meaning == MeaningOfNa::Label)
            context.notes.push_back(concat(start, ", kept as a label beside codes such as ", inQuotes(cells.entries[0]),
                                           ". If it means missing, list it in data.missing."));
        if (meaning == MeaningOfNa::ProbablyMissing)
            context.notes.push_back(concat(start, ", read as missing. If it is a code like ",
                                           inQuotes(cells.entries[0]), ", list it in data.not_missing."));
        if (isWanted || meaning == MeaningOfNa::Label) {
            cells.keep(mark);
            context.spelling.keptLabels[name].push_back(spelling);
        }
    }
}

Column textColumn(const TextCells& cells, ColumnKind kind, const ColumnContext& context) {
    Column column{.kind = kind, .missing = std::ssize(cells.codes) - cells.present()};
    for (const std::int32_t code : cells.codes)
        column.texts.append(code < 0 ? "" : spellingOf(cells.entries[code], context));
    return leftOut(std::move(column), context);
}

Column valueColumn(std::vector<double> numbers, ColumnKind kind, const ColumnContext& context) {
    Column column{.kind = kind, .numbers = std::move(numbers)};
    for (double& number : column.numbers) {
        if (kind == ColumnKind::Number && context.missing.matches(number))
            ++context.missingCounts[numberText(std::exchange(number, NAN))];
        column.missing += std::isnan(number) ? 1 : 0;
    }
    return column;
}

/// "'<5' in row 7 and 11 more; 'none' in row 9", for the first few spellings that are no values.
std::string describeUnread(const TextCells& cells, const Values& values, const ColumnContext& context) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> parts;
    for (std::size_t entry = 0; entry < cells.entries.size() && parts.size() <= mostNamed; ++entry) {
        if (!std::isnan(values.ofEntry[entry]))
            continue;
        const std::int32_t more = cells.counts[entry] - 1;
        parts.push_back(parts.size() == mostNamed ? "and others"
                                                  : context.cell(cells, entry) +
                                                        (more > 0 ? concat(" and ", formatCount(more), " more") : ""));
    }
    return joined(parts, "; ");
}

Column valueColumn(const TextCells& cells, const Values& values, ColumnKind kind, const ColumnContext& context) {
    if (!values.doubt.empty())
        throw Error(values.doubt);
    const Fit fit(cells, values);
    if (fit.values == 0 && fit.firstStray)
        throw Error(context.subject(), " has to hold ", kindName(kind), "s, but has ",
                    context.cell(cells, *fit.firstStray),
                    ". Correct the cell, list it in data.missing, or change data.kinds.");
    extend(context.notes, values.notes);
    if (const std::int64_t unread = fit.strays + fit.blanks; unread > 0)
        context.notes.push_back(concat(context.subject(), " has ", counted(unread, "cell"), " with no ", kindName(kind),
                                       ", read as missing: ", describeUnread(cells, values, context), '.'));
    if (!values.spelling.empty())
        (kind == ColumnKind::Date ? context.spelling.dateOrders
                                  : context.spelling.columnDecimals)[context.layout.name] = values.spelling;
    std::vector<double> numbers(cells.codes.size());
    std::ranges::transform(cells.codes, numbers.begin(),
                           [&](std::int32_t code) { return code < 0 ? NAN : values.ofEntry[code]; });
    return valueColumn(std::move(numbers), kind, context);
}

/// A cell's label depends on no other cell of the column, so that it is the same in a file of one row. Empty if
/// missing.
std::string labelOf(std::string_view cell, const ColumnContext& context) {
    const NumberReadings readings = readNumber(cell);
    const double number = readings.with(context.decimal);
    // Not 3E5, 2- or (1), which are codes, nor more digits than a double can hold.
    const bool isPlain =
        cell.find_first_not_of("0123456789.,", cell.starts_with('-') ? 1 : 0) == std::string_view::npos;
    if (!isPlain || !(std::abs(number) < 1e15))
        return composed(cell);
    if (context.missing.matches(number))
        return "";
    return context.options.format1 ? numberText(number) : std::string(spellingOf(cell, context));
}

void noteLookalikes(const std::vector<std::string>& labels, const ColumnContext& context) {
    std::map<QString, const std::string*> seen;
    for (const std::string& label : std::span(labels).first(std::min<std::size_t>(labels.size(), mostCategories))) {
        QString key =
            QString::fromStdString(label).normalized(QString::NormalizationForm_KC).simplified().toCaseFolded();
        if (key.endsWith('.'))
            key.chop(1);
        // 1 and 1.0 look alike, however short they are.
        if (const double number = plainNumber(label, '.'); std::abs(number) < 1e15)
            key = QString::fromStdString("= " + numberText(number));
        if (const auto [earlier, isNew] = seen.emplace(key, &label); !isNew && key.size() > 1) {
            context.notes.push_back(concat(context.subject(), " has both ", inQuotes(*earlier->second), " and ",
                                           inQuotes(label), ", as two categories. If they are one, spell them alike."));
            return;
        }
    }
}

Column categoryColumn(TextCells& cells, const ColumnContext& context) {
    Column column{.kind = ColumnKind::Category, .codes = std::move(cells.codes)};
    std::unordered_map<std::string, std::int32_t> positions{{"", -1}};
    std::vector<std::optional<std::int32_t>> codeOfEntry(cells.entries.size());
    for (std::int32_t& code : column.codes) {
        if (code >= 0 && !codeOfEntry[code]) {
            const auto [position, isNew] =
                positions.emplace(labelOf(cells.entries[code], context), column.labels.size());
            if (isNew)
                column.labels.push_back(position->first);
            codeOfEntry[code] = position->second;
        }
        code = code < 0 ? -1 : *codeOfEntry[code];
        column.missing += code < 0 ? 1 : 0;
    }
    noteLookalikes(column.labels, context);
    return column;
}

ColumnKind kindOfWords(const TextCells& cells, const std::string& name) {
    const auto distinct = static_cast<std::int64_t>(cells.entries.size());
    const std::int64_t present = cells.present();
    std::int64_t phrases = 0;
    for (std::int64_t entry = 0; entry < distinct; ++entry)
        phrases += cells.entries[entry].find(' ') == std::string_view::npos ? 0 : 1;
    const bool isLong = cells.entries.bytes() > cells.entries.size() * 50;
    const bool seldomRepeats = distinct * 2 > present;
    const bool neverRepeats = distinct == present && (present >= 10 || isIdentifierName(name));
    if (distinct <= mostCategories && !neverRepeats && !(seldomRepeats && (distinct > mostLevels || isLong)))
        return ColumnKind::Category;
    return phrases * 2 <= distinct ? ColumnKind::Identifier : ColumnKind::Text;
}

void noteLineBreaks(const TextCells& cells, const ColumnContext& context) {
    for (std::size_t entry = 0; entry < cells.entries.size() && context.delimiter != 0; ++entry) {
        const std::string_view text = cells.entries[entry];
        if (text.find('\n') != std::string_view::npos && text.find(context.delimiter) != std::string_view::npos) {
            context.notes.push_back(concat(context.subject(), " has a cell of several lines in row ",
                                           formatCount(context.rowNumbers[cells.firstRow(entry)]),
                                           ". If those lines are rows, remove the stray quotation mark there."));
            return;
        }
    }
}

Column emptyColumn(const ColumnContext& context) {
    return {.kind = ColumnKind::Empty, .missing = context.rowNumbers.size()};
}

Column forcedColumn(TextCells& cells, ColumnKind kind, const ColumnContext& context) {
    switch (kind) {
    case ColumnKind::Number:
        return valueColumn(cells, readNumbers(cells, context), kind, context);
    case ColumnKind::Date:
        return valueColumn(cells, readDates(cells, true, context), kind, context);
    case ColumnKind::Category:
        return categoryColumn(cells, context);
    case ColumnKind::Identifier:
    case ColumnKind::Text:
        return textColumn(cells, kind, context);
    case ColumnKind::Empty:
        break;
    }
    return emptyColumn(context);
}

/// Whether cells that pass for numbers are labels by their spelling. Says so in a note.
bool areCodes(const TextCells& cells, const ColumnContext& context) {
    const bool isPadded = holdsPaddedCodes(cells, context.layout.name);
    if (!isPadded && !holdsVersions(cells))
        return false;
    if (!isIdentifierName(context.layout.name))
        context.notes.push_back(concat(context.subject(), " holds codes, since ",
                                       isPadded ? "some start with a zero" : "it tells .1 from .10",
                                       ". If they are numbers, set ", context.setting(ColumnKind::Number), '.'));
    return true;
}

Column inferredColumn(TextCells& cells, const ColumnContext& context) {
    const bool isFormat1 = context.options.format1;
    if (mayHoldValues(cells) && (isFormat1 || !areCodes(cells, context))) {
        const Values dates = readDates(cells, false, context);
        // A spreadsheet's column of dates often has a few that are stored as numbers.
        if (const Fit fit(cells, dates); fit.isGood())
            return valueColumn(cells, fit.strays > 0 && !isFormat1 ? readDates(cells, true, context) : dates,
                               ColumnKind::Date, context);
        const Values numbers = readNumbers(cells, context);
        const Fit fit(cells, numbers);
        const bool hasCodes = fit.strays > 0 && isIdentifierName(context.layout.name);
        if (fit.isGood() && !hasCodes && (isFormat1 || !holdsWordsAsLevels(cells, numbers.ofEntry))) {
            Column column = valueColumn(cells, numbers, ColumnKind::Number, context);
            return identifiesRows(column.numbers, context.layout.name, context.table.columns.size())
                       ? textColumn(cells, ColumnKind::Identifier, context)
                       : column;
        }
        if (fit.values > fit.strays && fit.firstStray && !hasCodes) {
            context.notes.push_back(concat(context.subject(), " mixes numbers with other cells, such as ",
                                           context.cell(cells, *fit.firstStray), ". To read those as missing, set ",
                                           context.setting(ColumnKind::Number), '.'));
            if (fit.distinctValues > mostLevels)
                return textColumn(cells, ColumnKind::Text, context);
        }
    }
    keepLabels(cells, context);
    return forcedColumn(cells, cells.entries.size() == 0 ? ColumnKind::Empty : kindOfWords(cells, context.layout.name),
                        context);
}

Column inferredColumn(std::vector<double> numbers, const ColumnContext& context) {
    Column column = valueColumn(std::move(numbers), ColumnKind::Number, context);
    if (column.missing == context.rowNumbers.size())
        return emptyColumn(context);
    const auto isDate = [](double number) { return std::isnan(number) || !std::isnan(numberAsDate(number)); };
    if (isDateName(context.layout.name) && std::ranges::all_of(column.numbers, isDate)) {
        context.notes.push_back(concat(context.subject(), " has dates stored as numbers. If they are not dates, set ",
                                       context.setting(ColumnKind::Number), '.'));
        std::ranges::transform(column.numbers, column.numbers.begin(), numberAsDate);
        column.kind = ColumnKind::Date;
        return column;
    }
    if (!identifiesRows(column.numbers, context.layout.name, context.table.columns.size()))
        return column;
    Column identifiers{.kind = ColumnKind::Identifier, .missing = column.missing};
    for (std::int64_t row = 0; row < context.rowNumbers.size(); ++row)
        identifiers.texts.append(cellText(column, row));
    return leftOut(std::move(identifiers), context);
}

} // namespace

Column makeColumn(ColumnCells cells, const ColumnContext& context) {
    noteLineBreaks(cells.texts, context);
    const auto forced = context.options.kinds.find(context.layout.name);
    Column column;
    if (forced != context.options.kinds.end() && forced->second != ColumnKind::Number &&
        forced->second != ColumnKind::Date)
        keepLabels(cells.texts, context);
    if (forced == context.options.kinds.end())
        column = cells.holdsNumbers() ? inferredColumn(std::move(cells.numbers), context)
                                      : inferredColumn(cells.texts, context);
    else
        column = cells.holdsNumbers() ? valueColumn(std::move(cells.numbers), ColumnKind::Number, context)
                                      : forcedColumn(cells.texts, forced->second, context);
    column.name = context.layout.name;
    for (const MissingMark& mark : std::span(cells.texts.marks).subspan(1))
        if (mark.count > 0)
            context.missingCounts[mark.spelling] += mark.count;
    return column;
}

} // namespace cairn::reading
