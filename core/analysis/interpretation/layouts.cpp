#include "core/analysis/interpretation/layouts.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_choice.h"
#include "core/data/input_choice.h"
#include "core/data/labels.h"
#include "core/matching/geometry.h"

namespace cairn {
namespace {

enum class Coding { AllLevels, FirstDropped, BinaryDropped, BinaryCoded, Codes, CodesAsMet, LeftOut };
enum class Order { Table, NumbersFirst, CategoriesFirst, Names };

constexpr std::array codings{
    std::pair{Coding::AllLevels, "an input for each level"},
    std::pair{Coding::FirstDropped, "an input for each level but the first"},
    std::pair{Coding::BinaryDropped, "an input for each level, and one for a category of two"},
    std::pair{Coding::BinaryCoded, "an input for each level, and a category of two as a number"},
    std::pair{Coding::Codes, "each category as the number of its level"},
    std::pair{Coding::CodesAsMet, "each category as the number of its level, in order of appearance"},
    std::pair{Coding::LeftOut, "no categories"}};
constexpr std::array orders{std::pair{Order::Table, "the table's order"},
                            std::pair{Order::NumbersFirst, "numbers before categories"},
                            std::pair{Order::CategoriesFirst, "categories before numbers"},
                            std::pair{Order::Names, "the order of their names"}};

/// One column as entries of data.columns.
struct Entries {
    const Column* column;
    std::vector<std::string> names;
    std::vector<std::string> codes;

    bool areLevels() const { return column->kind == ColumnKind::Category && codes.empty(); }
};

/// The levels are those of the whole table, because another author's fit rows are not these.
Entries entriesFor(const Column& column, Coding coding) {
    if (column.kind != ColumnKind::Category)
        return {&column, {column.name}};
    std::vector<std::string> levels = sortedLabels(column.labels);
    const bool isBinary = levels.size() == 2;
    if (coding == Coding::Codes || (coding == Coding::BinaryCoded && isBinary))
        return {&column, {column.name}, levels};
    if (coding == Coding::CodesAsMet)
        return {&column, {column.name}, column.labels};
    if (coding == Coding::LeftOut)
        levels.clear();
    if (!levels.empty() && (coding == Coding::FirstDropped || (coding == Coding::BinaryDropped && isBinary)))
        levels.erase(levels.begin());
    return {&column, mapped(levels, [&](const std::string& level) { return levelName(column, level); })};
}

Reading withEntries(Reading reading, const std::vector<Entries>& entries, Choice choice) {
    reading.data.columns.clear();
    reading.data.codes.clear();
    for (const Entries& one : entries) {
        extend(reading.data.columns, one.names);
        if (!one.codes.empty())
            reading.data.codes[one.column->name] = one.codes;
    }
    reading.input = {std::ssize(reading.data.columns)};
    reading.choices.of(Aspect::Layout) = std::move(choice);
    return reading;
}

/// A list of names from the file. A category that it names as a whole may have become its levels, or one number.
std::vector<Reading> statedLayouts(const Reading& reading, const Part& part,
                                   const FileHints::Found<std::string>& stated) {
    DataSpec spec{.target = reading.data.target};
    // scikit-learn's ColumnTransformer puts the name of a step before each column.
    for (const std::string& name : stated.items)
        if (name != spec.target)
            spec.columns.push_back(findColumn(*part.table, name) || name.find("__") == std::string::npos
                                       ? name
                                       : name.substr(name.find("__") + 2));
    std::vector<ChosenInput> inputs;
    try {
        std::vector<std::string> ignored;
        inputs = chooseInputs(part, spec, ignored);
    } catch (const Error&) {
        return {};
    }
    return mapped(std::array{Coding::Codes, Coding::AllLevels, Coding::FirstDropped}, [&](Coding coding) {
        const auto entriesOf = [&](const ChosenInput& input) {
            const auto named = [&](const std::string& level) { return levelName(*input.column, level); };
            return input.levels.empty() ? entriesFor(*input.column, coding)
                                        : Entries{input.column, mapped(input.levels, named)};
        };
        return withEntries(reading, mapped(inputs, entriesOf), {"as " + inQuotes(stated.path) + " names them", true});
    });
}

std::vector<Reading> tableLayouts(const Reading& reading, const Dataset& data, const FileHints& hints) {
    const Part& part = data.selectionOf(Split::Fit).part;
    std::vector<Reading> layouts;
    for (const auto& stated : hints.columns)
        extend(layouts, statedLayouts(reading, part, stated));
    std::vector<const Column*> columns;
    for (const InputColumn& input : data.preprocessing.columns)
        if (input.kind != ColumnKind::Date)
            columns.push_back(&inputColumnIn(part, input));
    const bool hasCategories = std::ranges::count(columns, ColumnKind::Category, &Column::kind) > 0;
    const bool hasDates = columns.size() < data.preprocessing.columns.size();

    // Cairn's own layout, which the weights have if they came from one of its runs or exports.
    Reading& own = layouts.emplace_back(reading);
    std::tie(own.data.columns, own.data.codes) = std::tie(data.spec.columns, data.spec.codes);
    own.input = data.preprocessing.inputShape();
    own.choices.of(Aspect::Layout) = {
        concat(orders[0].second, hasCategories ? concat(", with ", codings[0].second) : "")};
    const Shape ownInput = own.input;
    std::vector<std::string> plain;
    for (const auto& [coding, codingText] : codings) {
        for (const auto& [order, orderText] : orders) {
            std::vector<Entries> entries =
                mapped(columns, [&, way = coding](auto* column) { return entriesFor(*column, way); });
            if (order == Order::Names)
                std::ranges::sort(entries, {}, [](const Entries& one) { return one.column->name; });
            else if (order != Order::Table)
                std::ranges::stable_partition(
                    entries, [first = order == Order::CategoriesFirst](auto& one) { return one.areLevels() == first; });
            Reading layout = withEntries(reading, entries,
                                         {concat(orderText, hasCategories ? concat(", with ", codingText) : "",
                                                 hasDates ? ", and no dates" : "")});
            const bool isOwn = coding == Coding::AllLevels && order == Order::Table && layout.input == ownInput;
            const auto isSame = [&](const Reading& other) { return other.data == layout.data; };
            if (isOwn && data.spec.columns.empty())
                plain = layout.data.columns;
            if (layout.input[0] > 0 && layout.data.columns != plain && std::ranges::none_of(layouts, isSame))
                layouts.push_back(std::move(layout));
        }
    }
    return layouts;
}

/// Arrays are what a script would load, so the only doubt is whether it put the channels of images first.
std::vector<Reading> arrayLayouts(const Reading& reading, const std::vector<InputArray>& inputs) {
    const auto canMove = [](const InputArray& input) {
        return input.isPixels && asPyTorchImage(input.storedShape) != input.storedShape;
    };
    if (reading.data.standardise == false || std::ranges::none_of(inputs, canMove))
        return {reading};
    return mapped(std::array{true, false}, [&](bool isRaw) {
        Reading layout = reading;
        layout.data.image.raw = isRaw;
        if (canMove(inputs[0]))
            layout.input = isRaw ? inputs[0].storedShape : asPyTorchImage(inputs[0].storedShape);
        layout.choices.of(Aspect::Layout) = {isRaw ? "as stored" : "with the channels first"};
        return layout;
    });
}

} // namespace

std::vector<Reading> commonLayouts(const Reading& reading, const Dataset& data, const FileHints& hints) {
    if (data.preprocessing.kind() == DataKind::Arrays)
        return arrayLayouts(reading, data.preprocessing.arrays);
    const Shape& given = data.preprocessing.imageShape;
    if (given.empty())
        return tableLayouts(reading, data, hints);
    std::vector<Shape> shapes{given};
    for (const std::int64_t channels : isBuiltin(data.spec.source) ? Shape() : Shape{given[0], 4 - given[0]}) {
        addNew(shapes, {{channels, given[1], given[2]}});
        addNew(shapes, mapped(commonSides(channels), [&](std::int64_t side) { return Shape{channels, side, side}; }));
    }
    for (std::int64_t side = 8; side <= 256 && shapes.size() > 1; side += 4)
        addNew(shapes, {{given[0], side, side}, {4 - given[0], side, side}});
    return mapped(shapes, [&](const Shape& shape) { return withImages(reading, shape); });
}

Reading withImages(Reading reading, const Shape& shape) {
    if (shape != reading.input)
        reading.data.image = reading.data.image.toGive(shape);
    reading.input = shape;
    reading.choices.of(Aspect::Layout) = {concat(shape[1], "×", shape[2], shape[0] == 1 ? ", grey" : ", in colour")};
    return reading;
}

} // namespace cairn
