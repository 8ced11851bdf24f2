#include "core/data/preprocessing.h"

#include "core/base/error.h"
#include "core/base/parse_number.h"
#include "core/base/value_lists.h"
#include "core/data/stored_spelling.h"

namespace cairn {
namespace {

Scaling scalingFrom(const Value& stored) {
    return {stored.at("mean").number(), stored.at("std").number()};
}

Value toValue(const InputColumn& column) {
    Dict stored{.entries = {{"name", column.name},
                            {"kind", std::string(kindName(column.kind))},
                            {"missing_share", column.missingShare}}};
    if (column.kind == ColumnKind::Category)
        extend(stored.entries, {{"levels", listOf(column.levels)}, {"coded", column.coded}});
    if (column.isOneHot()) {
        extend(stored.entries, {{"dropped_levels", column.droppedLevels},
                                {"mean", listOf(column.levelScalings, &Scaling::mean)},
                                {"std", listOf(column.levelScalings, &Scaling::deviation)}});
        return stored;
    }
    if (column.seen)
        stored.entries.emplace_back("seen", toValue(*column.seen));
    stored.entries.insert(stored.entries.end(), {{"fill", column.fill},
                                                 {"mean", column.scaling.mean},
                                                 {"std", column.scaling.deviation},
                                                 {"constant", column.constant}});
    if (column.kind == ColumnKind::Date)
        stored.entries.emplace_back("periods", listOf(column.periods));
    return stored;
}

InputColumn columnFrom(const Value& stored) {
    InputColumn column{stored.at("name").text(), kindNamed(stored.at("kind").text()).value_or(ColumnKind::Empty)};
    if (const Value* share = stored.find("missing_share"))
        column.missingShare = share->number();
    if (const Value* seen = stored.find("seen"))
        column.seen = boundsFrom(*seen);
    if (column.kind == ColumnKind::Category) {
        column.levels = textsIn(stored.at("levels"));
        column.coded = stored.find("coded") && stored.at("coded").flag();
    } else if (column.kind == ColumnKind::Date) {
        column.periods = numbersIn(stored.at("periods"));
    } else if (column.kind != ColumnKind::Number) {
        throw Error("The column ", inQuotes(column.name), " is of a kind that cannot be an input.");
    }
    if (column.isOneHot()) {
        if (const Value* dropped = stored.find("dropped_levels")) {
            column.droppedLevels = dropped->integer();
            column.levelScalings = scalingsFrom(stored);
        }
        if (column.droppedLevels < 0 || column.width() < 0 ||
            (!column.levelScalings.empty() && std::ssize(column.levelScalings) != column.width()))
            throw Error("The levels of ", inQuotes(column.name), " do not add up.");
        return column;
    }
    column.fill = stored.at("fill").number();
    column.scaling = scalingFrom(stored);
    column.constant = stored.at("constant").flag();
    return column;
}

} // namespace

std::int64_t InputColumn::width() const {
    return isOneHot() ? std::ssize(levels) - droppedLevels : 1 + 2 * std::ssize(periods);
}

const Column& inputColumnIn(const Part& part, const InputColumn& input) {
    const Column* const found = findColumnLoosely(*part.table, input.name);
    const Column& column = found ? *found : requireColumn(part, input.name, "The network");
    if (column.kind != input.kind)
        throw Error("The network takes ", inQuotes(input.name), " as a ", kindName(input.kind), ", but in ", part.name,
                    " it reads as ", kindName(column.kind), ". Set its kind in data.kinds.");
    return column;
}

DataKind Preprocessing::kind() const {
    return !arrays.empty() ? DataKind::Arrays : imageShape.empty() ? DataKind::Table : DataKind::Images;
}

std::vector<FieldType> Preprocessing::inputs() const {
    if (!arrays.empty())
        return mapped(arrays, &InputArray::field);
    std::int64_t width = 0;
    for (const InputColumn& column : columns)
        width += column.width();
    return {{"x", imageShape.empty() ? Shape{width} : imageShape}};
}

Shape Preprocessing::inputShape() const {
    return inputs().front().rowShape;
}

DataSpec Preprocessing::constrain(DataSpec spec) const {
    if (!imageShape.empty()) {
        spec.image = spec.image.toGive(imageShape);
        return spec;
    }
    if (spec.target.empty())
        spec.target = target;
    spec.task = classes.empty() ? Task::Regression : Task::Classification;
    if (!arrays.empty())
        return spec;
    spec.table.like = spelling;
    for (const InputColumn& column : columns)
        spec.table.kinds[column.name] = column.kind;
    // Classes that were read as numbers are read so again, or a stray word or a code for missing would become one.
    if (classes.empty())
        spec.table.kinds[spec.target] = ColumnKind::Number;
    else if (!std::ranges::all_of(classes, [](const std::string& name) { return parseNumber(name).has_value(); }))
        spec.table.kinds[spec.target] = ColumnKind::Category;
    return spec;
}

Value toValue(const Preprocessing& preprocessing) {
    if (!preprocessing.imageShape.empty())
        return Value::dict({{"shape", listOf(preprocessing.imageShape)},
                            {"mean", listOf(preprocessing.channels, &Scaling::mean)},
                            {"std", listOf(preprocessing.channels, &Scaling::deviation)},
                            {"tones", preprocessing.tones ? Value::dict({{"whole", toValue(preprocessing.tones->whole)},
                                                                         {"edge", toValue(preprocessing.tones->edge)}})
                                                          : Value()}});
    const Value target = Value::dict({{"name", preprocessing.target},
                                      {"mean", preprocessing.targetScaling.mean},
                                      {"std", preprocessing.targetScaling.deviation}});
    if (!preprocessing.arrays.empty())
        return Value::dict(
            {{"arrays", listOf(preprocessing.arrays, [](const InputArray& array) { return toValue(array); })},
             {"target", target}});
    return Value::dict(
        {{"columns", listOf(preprocessing.columns, [](const InputColumn& column) { return toValue(column); })},
         {"target", target},
         {"spelling", preprocessing.spelling ? toValue(*preprocessing.spelling) : Value()}});
}

Preprocessing preprocessingFrom(const Value& stored, std::vector<std::string> classes) {
    Preprocessing preprocessing{.classes = std::move(classes)};
    if (const Value* shape = stored.find("shape")) {
        preprocessing.imageShape = integersIn(*shape);
        preprocessing.channels = scalingsFrom(stored);
        if (preprocessing.imageShape.size() != 3 || elementCount(preprocessing.imageShape) == 0 ||
            std::ssize(preprocessing.channels) != preprocessing.imageShape[0])
            throw Error("The stored image format does not add up.");
        if (const Value* tones = stored.find("tones"); tones && !tones->isNone())
            preprocessing.tones = {boundsFrom(tones->at("whole")), boundsFrom(tones->at("edge"))};
        return preprocessing;
    }
    if (const Value* arrays = stored.find("arrays"))
        preprocessing.arrays = mapped(arrays->items(), inputArrayFrom);
    else
        preprocessing.columns = mapped(stored.at("columns").items(), columnFrom);
    preprocessing.target = stored.at("target").at("name").text();
    preprocessing.targetScaling = scalingFrom(stored.at("target"));
    if (const Value* spelling = stored.find("spelling"); spelling && !spelling->isNone())
        preprocessing.spelling = spellingFrom(*spelling);
    return preprocessing;
}

} // namespace cairn
