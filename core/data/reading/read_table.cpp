#include "core/data/reading/read_table.h"

#include <csv.h>
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows splitRows(std::string_view text) {
    Rows rows(1);
    const auto onCell = [](void* cell, std::size_t size, void* to) {
        static_cast<Rows*>(to)->back().emplace_back(static_cast<const char*>(cell), size);
    };
    const auto onRow = [](int, void* to) { static_cast<Rows*>(to)->emplace_back(); };
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_parse(&parser, text.data(), text.size(), onCell, onRow, &rows);
    csv_fini(&parser, onCell, onRow, &rows);
    csv_free(&parser);
    rows.pop_back();
    return rows;
}

Column readColumn(const Rows& rows, std::size_t index, const TableOptions& options) {
    Column column{.name = rows[0][index], .kind = ColumnKind::Number};
    std::map<std::string, std::int32_t> codes;
    for (const auto& row : std::span(rows).subspan(1)) {
        std::string cell = index < row.size() && row[index] != "NA" ? row[index] : "";
        double value = NAN;
        const char* const end = cell.data() + cell.size();
        if (cell.empty())
            ++column.missing;
        else if (fast_float::from_chars(cell.data(), end, value).ptr == end)
            cell = numberText(value);
        else
            column.kind = ColumnKind::Category;
        column.numbers.push_back(value);
        column.texts.append(cell);
        if (!cell.empty() && codes.emplace(cell, column.labels.size()).second)
            column.labels.push_back(cell);
        column.codes.push_back(cell.empty() ? -1 : codes[cell]);
    }
    if (const auto forced = options.kinds.find(column.name); forced != options.kinds.end())
        column.kind = forced->second;
    return column;
}

} // namespace

Table readTable(const Path& path, const TableOptions& options, const Progress& progress) {
    const Rows rows = splitRows(mapFile(path).text());
    if (rows.size() < 2)
        throw Error(path.string(), " has no rows of data.");
    Table table{.rows = std::ssize(rows) - 1};
    for (std::size_t index = 0; index < rows[0].size(); ++index) {
        progress.check();
        table.columns.push_back(readColumn(rows, index, options));
    }
    return table;
}

} // namespace cairn
