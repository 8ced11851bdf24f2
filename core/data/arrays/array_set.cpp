#include "core/data/arrays/array_set.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/data/arrays/array_names.h"

#include <algorithm>
#include <unordered_map>

namespace cairn {
namespace {

Column categoryOf(const std::vector<std::string>& texts) {
    Column column{.kind = ColumnKind::Category};
    std::unordered_map<std::string_view, std::int32_t> codes{{"", -1}};
    for (const std::string& text : texts) {
        const auto [entry, isNew] = codes.emplace(text, column.labels.size());
        if (isNew)
            column.labels.push_back(text);
        column.codes.push_back(entry->second);
    }
    return column;
}

/// The values at one position of every row.
Column numbersAt(const Array& array, std::int64_t position) {
    const std::int64_t rows = array.shape()[0];
    Column column{.kind = ColumnKind::Number, .numbers = std::vector<double>(rows)};
    Array(array.dtype(), {rows}, {array.size() / rows}, position, array.storage()).read(0, column.numbers);
    return column;
}

std::optional<Column> classesOfOneHot(const Array& array) {
    const std::int64_t width = array.shape()[1];
    Column column{.kind = ColumnKind::Category};
    std::vector<double> values(width);
    for (std::int64_t row = 0; row < array.shape()[0]; ++row) {
        array.read(row * width, values);
        const auto hot = std::ranges::find(values, 1.0);
        if (hot == values.end() || std::ranges::count(values, 0.0) != width - 1)
            return std::nullopt;
        column.codes.push_back(static_cast<std::int32_t>(hot - values.begin()));
    }
    column.labels = mapped(rowsInOrder(width), [](std::int64_t label) { return std::to_string(label); });
    return column;
}

std::optional<Column> columnOf(const StoredArray& array) {
    if (std::ssize(array.texts) == array.shape[0])
        return categoryOf(array.texts);
    if (!array.numbers)
        return std::nullopt;
    if (elementCount(array.rowShape()) == 1)
        return numbersAt(*array.numbers, 0);
    return array.shape.size() == 2 ? classesOfOneHot(*array.numbers) : std::nullopt;
}

void refuseUnusableNumbers(StoredArray& array) {
    if (array.numbers && isComplex(array.numbers->dtype()))
        array.refusal = "holds complex numbers. Save their real and imaginary parts side by side.";
    else if (array.numbers && array.numbers->size() == 0)
        array.refusal = "is empty.";
    if (!array.refusal.empty())
        array.numbers.reset();
}

std::int64_t rowsOf(const ArraySet& set, std::string_view leader) {
    for (const std::string_view name : std::initializer_list<std::string_view>{leader, "x", "arr_0", set.likelyTarget})
        if (const StoredArray* array = name.empty() ? nullptr : set.find(name); array && !array->shape.empty())
            return array->shape[0];
    const auto largest = std::ranges::max_element(
        set.arrays, {}, [](const StoredArray& array) { return array.numbers ? array.numbers->size() : 0; });
    return largest == set.arrays.end() || largest->shape.empty() ? 0 : largest->shape[0];
}

/// The start of a message: "The array 'y' of rows.npz".
std::string placeOf(const StoredArray& array, std::string_view file) {
    return concat("The array ", inQuotes(array.name), " of ", file);
}

const StoredArray& requireRows(const ArraySet& set, std::string_view file, std::string_view name,
                               std::string_view setting) {
    const StoredArray* const array = set.find(name);
    const std::string all = listed(mapped(set.arrays, describeArray));
    if (name.empty())
        throw Error(file, " has no array named 'y' to predict, only ", all,
                    ". Name the target in data.target, or save ",
                    "it with numpy.savez(file, x=…, y=…), or as y.npy beside x.npy.");
    if (!array)
        throw Error(setting, " needs the array ", inQuotes(name), ", and ", file, " has only ", all, '.');
    if (!set.hasRows(*array))
        throw Error(placeOf(*array, file), " does not have ", counted(set.rows, "row"),
                    ". The first axis of each array must count the rows, and the file has ", all, '.');
    return *array;
}

} // namespace

const StoredArray* ArraySet::find(std::string_view name) const {
    const std::vector<std::string> names = mapped(arrays, &StoredArray::name);
    std::optional<std::size_t> at = findNameLoosely(names, name);
    if (!at)
        at = findNameLoosely(names, partedName(name).name);
    return at ? &arrays[*at] : nullptr;
}

ArraySet makeArraySet(std::vector<StoredArray> arrays, std::string_view leader) {
    std::ranges::for_each(arrays, refuseUnusableNumbers);
    ArraySet set{.arrays = std::move(arrays)};
    set.likelyTarget = likelyTargetAmong(mapped(set.arrays, &StoredArray::name));
    set.rows = set.columns.rows = rowsOf(set, leader);
    for (const StoredArray& array : set.arrays) {
        std::optional<Column> column = set.hasRows(array) ? columnOf(array) : std::nullopt;
        if (!column)
            continue;
        column->name = array.name;
        for (std::int64_t row = 0; row < set.rows; ++row)
            column->missing += isMissing(*column, row);
        set.columns.columns.push_back(std::move(*column));
    }
    return set;
}

const StoredArray& requireArray(const ArraySet& set, std::string_view file, std::string_view name,
                                std::string_view setting) {
    const StoredArray& array = requireRows(set, file, name, setting);
    if (!array.numbers)
        throw Error(placeOf(array, file), ' ', array.refusal);
    return array;
}

const Column& requireArrayColumn(const ArraySet& set, std::string_view file, std::string_view name,
                                 std::string_view setting) {
    const StoredArray& array = requireRows(set, file, name, setting);
    if (const Column* column = findColumn(set.columns, array.name))
        return *column;
    if (const std::int64_t size = elementCount(array.rowShape()); size > 1)
        throw Error(placeOf(array, file), " has the shape ", formatShape(array.shape), ", so ", counted(size, "value"),
                    " for each row, and they are not one-hot. ", setting,
                    " needs one number or one class for each row.");
    throw Error(placeOf(array, file), ' ', array.refusal);
}

std::string describeArray(const StoredArray& array) {
    return concat(inQuotes(array.name), " (", array.type, ' ', formatShape(array.shape), ')');
}

std::vector<Column> sampleOfColumns(const ArraySet& set, std::string_view target) {
    constexpr std::int64_t mostOfEach = 24;
    std::vector<Column> columns;
    for (const StoredArray& array : set.arrays) {
        if (!array.numbers || !set.hasRows(array) || array.name == target)
            continue;
        const std::int64_t size = elementCount(array.rowShape());
        for (std::int64_t position = 0; position < size; position += 1 + size / mostOfEach)
            columns.emplace_back(numbersAt(*array.numbers, position)).name = array.name;
    }
    return columns;
}

} // namespace cairn
