#pragma once

#include "core/data/reading/read_table.h"
#include "tests/support/fixtures.h"

namespace cairn::test {

inline Table readText(std::string_view text, const TableOptions& options = {}, const Progress& progress = {}) {
    const Scratch scratch;
    return readTable(scratch.write("table.csv", text), options, progress);
}

/// "age number: 31|_|40", one for each column, with _ for a missing cell.
inline QString shown(const Table& table) {
    std::vector<std::string> columns;
    for (const Column& column : table.columns) {
        std::vector<std::string> cells;
        cells.reserve(table.rows);
        for (std::int64_t row = 0; row < table.rows; ++row)
            cells.push_back(cellText(column, row).empty() ? "_" : cellText(column, row));
        const bool addsUp = column.missing == std::ranges::count(cells, "_");
        columns.push_back(
            concat(column.name, ' ', kindName(column.kind), addsUp ? ": " : " miscounted: ", joined(cells, "|")));
    }
    return QString::fromStdString(joined(columns, "; "));
}

/// A header and then `count` lines.
inline std::string lines(std::string_view header, int count, const std::function<std::string(int)>& line) {
    std::string text = concat(header, '\n');
    for (int row = 0; row < count; ++row)
        text += line(row) + '\n';
    return text;
}

inline void addColumns(std::initializer_list<const char*> names) {
    for (const char* const name : names)
        QTest::addColumn<QByteArray>(name);
}

template <typename... Texts>
void addRow(const char* name, const Texts&... texts) {
    (QTest::newRow(name) << ... << QByteArray::fromStdString(texts));
}

} // namespace cairn::test
