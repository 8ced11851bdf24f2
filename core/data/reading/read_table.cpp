#include "core/data/reading/read_table.h"

#include "core/base/lists.h"
#include "core/data/reading/foreign_formats.h"
#include "core/data/reading/gather_cells.h"
#include "core/data/reading/make_column.h"
#include "core/data/reading/missing_codes.h"
#include "core/data/reading/text_source.h"
#include "core/data/reading/workbook_source.h"
#include "core/platform/mapped_file.h"

#include <array>
#include <cmath>
#include <set>

namespace cairn {
namespace {

using namespace reading;

void checkOptions(const TableOptions& options) {
    if (!options.decimal.empty() && options.decimal != "." && options.decimal != ",")
        throw Error("data.decimal is ", inQuotes(options.decimal), R"(. It must be "." or ",".)");
    const std::string& order = options.dateOrder;
    if (!order.empty() && order != "dmy" && order != "mdy" && order != "ymd")
        throw Error("data.date_order is ", inQuotes(order), R"(. It must be "dmy", "mdy" or "ymd".)");
    if (options.skipRows.value_or(0) < 0)
        throw Error("data.skip_rows is ", *options.skipRows, ". It must be 0 or more.");
}

RowSource openRows(const Bytes& file, const TableOptions& options, const Progress& progress, Notes& notes) {
    refuseForeignFormat(file.text());
    if (file.text().starts_with("PK\x03\x04"))
        return workbookSource(file, options, progress, notes);
    return textSource(file, options, notes);
}

/// The entries under the file's own names for their columns. An exact name comes before any that is only alike.
template <typename Entry>
void respell(std::map<std::string, Entry>& byName, std::span<const std::string> names) {
    const std::set<std::string_view> exact(names.begin(), names.end());
    std::multimap<std::string, Entry> claims;
    for (const auto& [name, entry] : byName)
        if (!exact.contains(name))
            if (const std::optional<std::size_t> position = findNameLoosely(names, name))
                claims.emplace(names[*position], entry);
    for (const auto& [name, entry] : claims)
        if (claims.count(name) == 1)
            byName.emplace(name, entry);
}

void adoptNames(TableOptions& options, const Layout& layout) {
    const std::vector<std::string> names = mapped(layout.columns, &ColumnLayout::name);
    respell(options.kinds, names);
    if (options.like) {
        respell(options.like->dateOrders, names);
        respell(options.like->keptLabels, names);
        respell(options.like->keptNumbers, names);
        respell(options.like->columnDecimals, names);
    }
}

std::string describeMissing(const std::map<std::string, std::int64_t>& counts) {
    std::vector<std::string> spellings;
    std::int64_t cells = 0;
    for (const auto& [spelling, count] : counts) {
        spellings.push_back(inQuotes(spelling));
        cells += count;
    }
    return concat("Read ", listed(spellings), " as missing, in ", counted(cells, "cell"), '.');
}

/// Takes the file's mark, or else the one that its columns share, and leaves only the columns that differ from it.
void settleDecimal(Spelling& spelling, char ofFile) {
    std::set<std::string> marks;
    for (const auto& [name, mark] : spelling.columnDecimals)
        marks.insert(mark);
    if (ofFile != 0)
        spelling.decimal = {ofFile};
    else if (marks.size() == 1)
        spelling.decimal = *marks.begin();
    std::erase_if(spelling.columnDecimals, [&](const auto& entry) { return entry.second == spelling.decimal; });
}

Table makeTable(GatheredCells cells, const Layout& layout, char delimiter, const TableOptions& options,
                const Progress& progress) {
    Table table{.rows = cells.rowNumbers.size(), .notes = std::move(cells.notes)};
    if (table.rows == 0)
        throw Error("It has no rows of data.");
    if (cells.rowNumbers[table.rows - 1] - cells.rowNumbers[0] >= table.rows)
        table.fileRows = mapped(rowsInOrder(table.rows), [&](std::int64_t row) { return cells.rowNumbers[row]; });
    if (cells.decimal == ',' && options.decimal.empty())
        table.notes.emplace_back("Numbers have decimal commas.");
    const std::ptrdiff_t generalNotes = std::ssize(table.notes);

    std::map<std::string, std::int64_t> missingCounts;
    std::int64_t dropped = 0;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        progress.check();
        const ColumnLayout& place = layout.columns[index];
        Column column = makeColumn(std::move(cells.columns[index]),
                                   {place, options, cells.rowNumbers, cells.missing, cells.decimal, delimiter, layout,
                                    table.notes, table.spelling, missingCounts});
        if (column.kind == ColumnKind::Empty && !place.isNamed && !options.kinds.contains(place.name))
            ++dropped;
        else
            table.columns.push_back(std::move(column));
    }
    if (table.columns.empty())
        throw Error("Every cell in it is missing.");
    if (dropped > 0)
        table.notes.push_back(concat("Skipped ", counted(dropped, "empty column"), " without a name."));
    if (!missingCounts.empty())
        table.notes.insert(table.notes.begin() + generalNotes, describeMissing(missingCounts));
    settleDecimal(table.spelling, cells.isDecimalSettled ? cells.decimal : '\0');
    return table;
}

/// Whether the last row holds the sums of the rows above it, whatever it is called.
bool endsInSums(const Table& table) {
    int sums = 0;
    int others = 0;
    const auto hasLast = [](const Column& one) {
        return one.kind == ColumnKind::Number && !std::isnan(one.numbers.back());
    };
    const auto voters = std::ranges::count_if(table.columns, hasLast);
    for (const Column& column : table.columns) {
        if (!hasLast(column) || others >= voters - others)
            continue;
        double sum = 0;
        std::int64_t terms = 0;
        for (const double number : std::span(column.numbers).first(column.numbers.size() - 1)) {
            sum += std::isnan(number) ? 0 : number;
            terms += std::abs(number) > 0 ? 1 : 0;
        }
        ++(terms >= 4 && std::abs(column.numbers.back() - sum) < 1e-6 * std::abs(sum) ? sums : others);
    }
    // One match could be chance, unless the table is long.
    return sums > others && (sums > 1 || table.rows > 20);
}

Table readRows(const Bytes& file, TableOptions options, const Progress& progress) {
    checkOptions(options);
    if (options.format1)
        options.like.reset();
    progress.check();
    Notes notes;
    const RowSource source = openRows(file, options, progress, notes);
    const Layout layout = findLayout(source, options, notes);
    if (!options.format1)
        adoptNames(options, layout);
    GatheredCells cells = gatherCells(source, layout, options, std::numeric_limits<std::int64_t>::max(), progress);
    const RowNumbers numbers = cells.rowNumbers;
    Table table = makeTable(std::move(cells), layout, source.delimiter, options, progress);
    if (endsInSums(table)) {
        // Read again, since that row's label and gaps had a say in the kinds.
        const std::int64_t last = numbers[numbers.size() - 1];
        table = {};
        table = makeTable(gatherCells(source, layout, options, last, {.stop = progress.stop}), layout, source.delimiter,
                          options, progress);
        table.notes.push_back(concat("Skipped row ", formatCount(last), ", which holds the sums of the rows above."));
    }
    if (options.findMissingCodes && !options.format1)
        applyMissingCodes(table, options);
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    progress.update(1, 1);
    return table;
}

} // namespace

Table readTable(const Path& path, const TableOptions& options, const Progress& progress) {
    const Bytes file = mapFile(path);
    Table table;
    file.guard([&] {
        try {
            table = readRows(file, options, progress);
        } catch (const Error& error) {
            throw Error("Cannot read ", path.string(), ". ", error.what());
        } catch (const std::bad_alloc&) {
            throw Error("Cannot read ", path.string(), ". It does not fit in memory. Use fewer rows or columns.");
        }
    });
    return table;
}

} // namespace cairn
