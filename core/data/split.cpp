#include "core/data/split.h"

#include <cmath>
#include <numeric>
#include <random>

namespace cairn {
namespace {

Selection rowsWithTarget(const Part& part, const std::string& target, std::vector<std::string>& notes) {
    Selection selection = allRows(part);
    if (!part.table)
        return selection;
    const Column& column = requireColumn(part, target, "data.target");
    const auto dropped = std::erase_if(selection.rows, [&](std::int64_t row) { return isMissing(column, row); });
    if (dropped > 0)
        notes.push_back(concat("Left out ", counted(static_cast<std::int64_t>(dropped), "row"), " of ", part.name,
                               " with no ", inQuotes(target), '.'));
    return selection;
}

} // namespace

std::string_view splitName(Split split) {
    return split == Split::Fit ? "fit" : split == Split::Validation ? "validation" : "test";
}

Selection allRows(const Part& part) {
    Selection selection{part, std::vector<std::int64_t>(part.rows())};
    std::iota(selection.rows.begin(), selection.rows.end(), 0);
    return selection;
}

std::vector<std::int64_t> seededPermutation(std::int64_t count, std::int64_t seed) {
    std::mt19937 engine(static_cast<std::uint32_t>(seed));
    std::vector<std::int64_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::int64_t i = 0; i + 1 < count; ++i)
        std::swap(order[i], order[i + static_cast<std::int64_t>(engine()) % (count - i)]);
    return order;
}

std::array<Selection, 3> splitRows(const Source& source, const DataSpec& spec, std::int64_t seed,
                                   std::vector<std::string>& notes) {
    Selection fit = rowsWithTarget(source.main, spec.target, notes);
    Selection validation{source.main};
    Selection test = source.test ? rowsWithTarget(*source.test, spec.target, notes) : Selection{source.main};
    const std::int64_t count = std::ssize(fit.rows);
    if (source.validation) {
        validation = rowsWithTarget(*source.validation, spec.target, notes);
    } else {
        const double testShare = source.test ? 0 : spec.split[2];
        const double rowsPerShare = static_cast<double>(count) / (spec.split[0] + spec.split[1] + testShare);
        const std::int64_t testStart = count - std::llround(rowsPerShare * testShare);
        const std::int64_t validationStart = testStart - std::llround(rowsPerShare * spec.split[1]);
        const std::vector<std::int64_t> rows = std::exchange(fit.rows, {});
        const std::vector<std::int64_t> order = seededPermutation(count, seed);
        for (std::int64_t i = 0; i < count; ++i)
            (i < validationStart ? fit : i < testStart ? validation : test).rows.push_back(rows[order[i]]);
    }
    if (spec.fitRows && *spec.fitRows < std::ssize(fit.rows))
        fit.rows.resize(*spec.fitRows);
    if (fit.rows.empty() || validation.rows.empty())
        throw Error("With ", counted(count, "usable row"), " in ", source.main.name, ", there are no ",
                    fit.rows.empty() ? "fit" : "validation", " rows. Use more data, or change data.split.");
    return {std::move(fit), std::move(validation), std::move(test)};
}

const Column& requireColumn(const Part& part, std::string_view name, std::string_view setting) {
    if (const Column* column = findColumn(*part.table, name))
        return *column;
    std::vector<std::string> names;
    names.reserve(part.table->columns.size());
    for (const Column& column : part.table->columns)
        names.push_back(column.name);
    if (name.empty())
        throw Error(setting, " is missing: name the column of ", part.name, " to predict. ", suggestion("", names));
    throw Error(setting, " needs the column ", inQuotes(name), ", which ", part.name, " does not have. ",
                suggestion(name, names));
}

bool isMissing(const Column& column, std::int64_t row) {
    switch (column.kind) {
    case ColumnKind::Number:
    case ColumnKind::Date:
        return !std::isfinite(column.numbers[row]);
    case ColumnKind::Category:
        return column.codes[row] < 0;
    default:
        return cellText(column, row).empty();
    }
}

} // namespace cairn
