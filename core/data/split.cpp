#include "core/data/split.h"

#include "core/base/lists.h"

#include <cmath>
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
    return {part, rowsInOrder(part.rows())};
}

std::vector<std::int64_t> seededPermutation(std::int64_t count, std::int64_t seed) {
    std::mt19937 engine(static_cast<std::uint32_t>(seed));
    std::vector<std::int64_t> order = rowsInOrder(count);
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

} // namespace cairn
