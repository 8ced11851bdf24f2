#include "core/data/splitting/split.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_set.h"
#include "core/data/splitting/dealing.h"
#include "core/data/target.h"

#include <algorithm>

namespace cairn {
namespace {

Selection rowsWithTarget(const Part& part, const std::string& target, std::vector<std::string>& notes) {
    Selection selection = allRows(part);
    if (!part.columns())
        return selection;
    const Column& column = requireColumn(part, target, "data.target");
    const auto dropped = std::erase_if(selection.rows, [&](std::int64_t row) { return isMissing(column, row); });
    if (dropped > 0)
        notes.push_back(concat("Left out ", counted(static_cast<std::int64_t>(dropped), "row"), " of ", part.name,
                               " with no ", inQuotes(target), '.'));
    return selection;
}

std::vector<RowPiece> piecesOf(const ArraySet& set) {
    std::vector<RowPiece> pieces;
    for (const StoredArray& array : set.arrays) {
        if (!array.numbers || !set.hasRows(array) || findColumn(set.columns, array.name))
            continue;
        constexpr std::size_t mostPieces = 16;
        const std::size_t width = dtypeSize(array.numbers->dtype());
        const std::size_t size = elementCount(array.rowShape());
        const std::size_t count = std::min(size, mostPieces);
        for (std::size_t piece = 0; piece < count; ++piece) {
            const std::size_t first = piece * size / count;
            pieces.push_back({array.numbers->storage().data() + first * width,
                              ((piece + 1) * size / count - first) * width, size * width});
        }
    }
    return pieces;
}

LabelledRows labelled(Selection selection, const DataSpec& spec, const std::vector<std::string>& classes) {
    LabelledRows rows{.targets = targetValues(selection, spec.target, classes, !spec.table.format1),
                      .classes = std::ssize(classes)};
    if (const Table* table = selection.part.columns()) {
        rows.target = &requireColumn(selection.part, spec.target, "data.target");
        for (const Column& column : table->columns)
            if (&column != rows.target && column.kind <= ColumnKind::Date)
                rows.inputs.push_back(&column);
    }
    if (selection.part.arrays)
        rows.pieces = piecesOf(*selection.part.arrays);
    rows.selection = std::move(selection);
    return rows;
}

[[noreturn]] void refuseEmpty(Split part, const LabelledRows& rows, const SplitRule& rule) {
    const std::vector<std::int32_t>& units = rows.selection.units;
    throw Error("With ", counted(rows.count(), "usable row"), " in ", rows.selection.part.name,
                rule.column.empty() || units.empty()
                    ? ""
                    : concat(" and ", counted(std::ranges::max(units) + 1, "value"), " of ", inQuotes(rule.column)),
                ", there are no ", splitName(part), " rows. Use more data, or change data.split.");
}

} // namespace

SplitRows splitRows(const Source& source, const DataSpec& spec, const std::vector<std::string>& classes,
                    std::vector<std::string>& notes) {
    LabelledRows rows = labelled(rowsWithTarget(source.main, spec.target, notes), spec, classes);
    if (rows.count() == 0)
        refuseEmpty(Split::Fit, rows, {});
    SplitRows result{chooseSplit(rows, spec)};
    const SplitRule& rule = result.choice.rule;
    auto& [fit, validation, test] = result.selections;
    if (source.validation) {
        fit = rows.selection;
        test.part = source.main;
        result.choice.reason =
            concat("The validation rows come from ", source.validation->name, ", as given.",
                   rule.kind == SplitRule::Kind::Group
                       ? concat(' ', inQuotes(rule.column), " tells subjects apart, so it is no input.")
                       : "");
    } else {
        const Dealt dealt = deal(rows, rule.kind, {spec.split[0], spec.split[1], source.test ? 0 : spec.split[2]},
                                 spec.splitSeed.value());
        for (std::size_t part = 0; part < dealt.size(); ++part)
            result.selections[part] = rows.selection.at(dealt[part]);
    }
    for (const auto& [selection, given] :
         {std::pair(&test, &source.test), std::pair(&validation, &source.validation)}) {
        if (*given) {
            *selection = rowsWithTarget(**given, spec.target, notes);
            assignUnits(*selection, rule);
        }
    }
    if (spec.fitRows && *spec.fitRows < std::ssize(fit.rows)) {
        const LabelledRows all = labelled(fit, spec, classes);
        fit = fit.at(fewer(all, rule.kind, *spec.fitRows));
    }
    if (fit.rows.empty() || validation.rows.empty())
        refuseEmpty(fit.rows.empty() ? Split::Fit : Split::Validation, rows, rule);
    return result;
}

} // namespace cairn
