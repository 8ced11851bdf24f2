#include "core/data/arrays/array_choice.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_set.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::int64_t leastSide = 8;
constexpr std::int64_t mostChannels = 4;

bool hasChannelsLast(const Shape& row) {
    return row.size() == 3 && row[2] <= mostChannels && std::min(row[0], row[1]) >= leastSide;
}

bool looksLikePixels(const StoredArray& array) {
    const Shape row = array.rowShape();
    return array.numbers->dtype() == DType::UInt8 && elementCount(row) >= leastSide * leastSide &&
           (row.size() != 2 || std::ranges::min(row) >= leastSide);
}

/// Bytes are pixels or small measurements far more often than they are tokens.
DType fieldTypeFor(DType stored) {
    using enum DType;
    if (stored == Bool)
        return Bool;
    return stored == UInt8 || stored == Float16 || stored == Float32 || stored == Float64 ? Float32 : Int64;
}

std::optional<ColumnKind> kindGivenFor(const StoredArray& array, const ArraySet& set, const DataSpec& spec) {
    for (const auto& [name, kind] : spec.table.kinds)
        if (set.find(name) == &array)
            return kind;
    return std::nullopt;
}

InputArray inputFrom(const StoredArray& array, const ArraySet& set, const DataSpec& spec,
                     std::vector<std::string>& notes) {
    const Shape row = array.rowShape();
    InputArray input{.name = array.name, .storedShape = row, .field = {array.name, row}};
    if (const std::optional<ColumnKind> kind = kindGivenFor(array, set, spec)) {
        input.field.dtype = kind == ColumnKind::Category ? DType::Int64 : DType::Float32;
        return input;
    }
    input.field.dtype = fieldTypeFor(array.numbers->dtype());
    input.isPixels = looksLikePixels(array);
    const std::string name = inQuotes(array.name);
    if (input.field.dtype == DType::Int64)
        notes.push_back(concat(name, " holds integers, so the network gets them as ids, such as tokens. If they are ",
                               "quantities, make it a \"number\" in data.kinds."));
    else if (input.isPixels && row.size() == 1)
        notes.push_back(concat(name, " holds bytes, so they are taken as pixels. If they are tokens, make it a ",
                               "\"category\" in data.kinds."));
    if (input.isPixels && !spec.image.raw && spec.standardise != false && asPyTorchImage(row) != row) {
        input.channelsLast = hasChannelsLast(row);
        input.field.rowShape = asPyTorchImage(row);
        notes.push_back(concat(name, " holds images of shape ", formatShape(row), ", which the network gets as ",
                               formatShape(input.field.rowShape), ". Set data.pixels to \"raw\" to keep their shape."));
    }
    return input;
}

std::vector<const StoredArray*> namedArrays(const Part& part, const DataSpec& spec) {
    std::vector<const StoredArray*> arrays;
    for (const std::string& name : spec.columns) {
        const StoredArray* const array = &requireArray(*part.arrays, part.name, name, "data.columns");
        if (array->name == spec.target)
            throw Error("data.columns names the target ", inQuotes(name), " as an input.");
        if (std::ranges::count(arrays, array) > 0)
            throw Error("data.columns names ", inQuotes(name), " twice.");
        arrays.push_back(array);
    }
    return arrays;
}

std::vector<const StoredArray*> usableArrays(const Part& part, const DataSpec& spec, std::vector<std::string>& notes) {
    const ArraySet& set = *part.arrays;
    std::vector<const StoredArray*> usable;
    std::vector<const StoredArray*> unusable;
    for (const StoredArray& array : set.arrays) {
        const auto namesIt = [&](const std::string& name) { return set.find(name) == &array; };
        if (array.name != spec.target && std::ranges::none_of(spec.ignore, namesIt))
            (array.numbers && set.hasRows(array) ? usable : unusable).push_back(&array);
    }
    // Either of these throws, and says what is wrong with the array.
    for (const StoredArray* array : unusable)
        if (array->name == "x" || (usable.empty() && set.hasRows(*array)))
            requireArray(set, part.name, array->name, "The network");
    if (usable.empty())
        throw Error(part.name, " has no array of ", counted(set.rows, "row"), " left to use as an input. It holds ",
                    listed(mapped(set.arrays, describeArray)), '.');
    if (!unusable.empty())
        notes.push_back(concat("Left out of the inputs, which need numbers for each of the ", counted(set.rows, "row"),
                               ": ", listed(mapped(unusable, [](auto* array) { return describeArray(*array); })), '.'));
    std::ranges::stable_partition(usable, [](const StoredArray* array) { return array->name == "x"; });
    return usable;
}

} // namespace

void requireSettingsForArrays(const Part& part, const DataSpec& spec) {
    if (spec.image.size || spec.image.channels || !spec.codes.empty())
        throw Error("data.size, channels and codes are for images and tables, and ", part.name, " holds arrays.");
    const ArraySet& set = *part.arrays;
    for (const std::string& name : spec.ignore)
        if (!set.find(name))
            requireArray(set, part.name, name, "data.ignore");
    for (const auto& [name, kind] : spec.table.kinds) {
        if (set.find(name) && set.find(name)->name == spec.target)
            throw Error("data.kinds is for the inputs among arrays. Say what the target is with data.task.");
        requireArray(set, part.name, name, "data.kinds");
        if (kind != ColumnKind::Number && kind != ColumnKind::Category)
            throw Error("data.kinds can make an array a \"number\", or a \"category\" for ids such as tokens.");
    }
    if (spec.task == Task::Regression && requireColumn(part, spec.target, "data.target").kind != ColumnKind::Number)
        throw Error("The target ", inQuotes(spec.target), " holds classes, as text or one-hot, which Cairn cannot ",
                    "predict by regression. Remove data.task, or save it as one number for each row.");
}

std::vector<InputArray> chooseArrays(const Part& part, const DataSpec& spec, std::vector<std::string>& notes) {
    std::vector<InputArray> inputs =
        mapped(spec.columns.empty() ? usableArrays(part, spec, notes) : namedArrays(part, spec),
               [&](const StoredArray* array) { return inputFrom(*array, *part.arrays, spec, notes); });
    // A chain takes one input of this name, and its layers need an axis.
    if (InputArray& only = inputs.front(); inputs.size() == 1) {
        only.field.name = "x";
        if (only.isFloat() && only.storedShape.empty())
            only.field.rowShape = {1};
    }
    return inputs;
}

Shape asPyTorchImage(const Shape& row) {
    return row.size() == 2 ? Shape{1, row[0], row[1]} : hasChannelsLast(row) ? Shape{row[2], row[0], row[1]} : row;
}

} // namespace cairn
