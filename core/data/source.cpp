#include "core/data/source.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_file.h"
#include "core/data/arrays/array_set.h"
#include "core/data/arrays/array_source.h"
#include "core/data/builtin_tables.h"
#include "core/data/images/read_images.h"
#include "core/data/images/shapes.h"
#include "core/data/reading/read_table.h"

#include <cmath>

namespace cairn {
namespace {

Part partOf(std::string name, Table table) {
    return {.name = std::move(name), .table = std::make_shared<const Table>(std::move(table))};
}

Part partOf(std::string name, ImageSet images) {
    return {.name = std::move(name), .images = std::make_shared<const ImageSet>(std::move(images))};
}

constexpr std::array<std::pair<std::string_view, Table (*)()>, 4> builtinTables{{{"builtin:listings", generateListings},
                                                                                 {"builtin:spirals", generateSpirals},
                                                                                 {"builtin:moons", generateMoons},
                                                                                 {"builtin:circles", generateCircles}}};

Source readBuiltin(const std::string& name, const DataSpec& spec) {
    for (const auto& [known, generate] : builtinTables)
        if (name == known)
            return {partOf(name, generate())};
    if (name != "builtin:shapes")
        throw Error("There is no data called ", inQuotes(name), ". ", suggestion(name, builtinSources()));
    ImageSet shapes = generateShapes();
    const std::array size{shapes.shape[1], shapes.shape[2]};
    if (spec.image.size.value_or(size) != size || spec.image.channels.value_or(3) != 3)
        throw Error(name, " has 3 channels of 32×32 pixels. Remove data.size and data.channels.");
    return {partOf(name, std::move(shapes))};
}

Source readOne(const std::string& place, const DataSpec& spec, const Progress& progress) {
    if (isBuiltin(place))
        return readBuiltin(place, spec);
    const Path path(place);
    const std::string name = path.filename().string();
    if (!std::filesystem::exists(path))
        throw Error("The data ", place, " does not exist. Check the path, which is relative to the experiment file.");
    if (hasArrayName(path))
        return readArraySource(path);
    if (!holdsImages(path)) {
        Table table = readTable(path, spec.table, progress);
        std::vector<std::string> notes = table.notes;
        return {.main = partOf(name, std::move(table)), .notes = std::move(notes)};
    }
    ImageSource images = readImages(path, spec.image, progress);
    Source source{.main = partOf(name, std::move(images.main)), .notes = std::move(images.notes)};
    if (images.validation)
        source.validation = partOf(name, std::move(*images.validation));
    if (images.test)
        source.test = partOf(name, std::move(*images.test));
    return source;
}

/// The target that is said to be classes; otherwise empty.
std::string classColumn(const DataSpec& spec) {
    return spec.task == Task::Classification && !spec.table.format1 ? spec.target : "";
}

/// Classes such as 2.0 and 2.50 are labels, which keep their spelling. Whole numbers stay numbers, as they do where
/// their being classes is inferred, so that both read the same cells as missing.
Source readMain(DataSpec spec, const Progress& progress) {
    Source source = readOne(spec.source, spec, progress);
    const Column* const target = source.main.table ? findColumn(*source.main.table, classColumn(spec)) : nullptr;
    const auto isFractional = [](double number) { return std::abs(number - std::trunc(number)) > 0; };
    if (target && std::ranges::any_of(target->numbers, isFractional) &&
        spec.table.kinds.emplace(spec.target, ColumnKind::Category).second)
        return readOne(spec.source, spec, progress);
    return source;
}

/// Settings under which further files come out as the main one did.
DataSpec likeMain(DataSpec spec, const Part& main) {
    if (main.arrays)
        return spec;
    if (main.images) {
        spec.image = spec.image.toGive(main.images->shape);
        spec.image.bits = main.images->bits;
        return spec;
    }
    if (!spec.table.format1)
        spec.table.like = main.table->spelling;
    for (const Column& column : main.table->columns)
        if (column.kind != ColumnKind::Empty)
            spec.table.kinds[column.name] = column.kind;
    return spec;
}

} // namespace

std::string_view describeKind(DataKind kind) {
    return kind == DataKind::Table ? "a table" : kind == DataKind::Images ? "images" : "arrays";
}

std::int64_t Part::rows() const {
    return table ? table->rows : images ? images->count : arrays->rows;
}

const Table* Part::columns() const {
    return arrays ? &arrays->columns : table.get();
}

Source readSource(const DataSpec& spec, const Progress& progress) {
    Source source = readMain(spec, progress);
    const auto readNamed = [&](const std::string& place, std::optional<Part> Source::* role) {
        if (place.empty())
            return;
        const Source other = readOne(place, likeMain(spec, source.main), progress);
        source.*role = (other.*role).value_or(other.validation.value_or(other.main));
        if (other.main.kind() != source.main.kind())
            throw Error(source.main.name, " holds ", describeKind(source.main.kind()), ", but ", other.main.name,
                        " holds ", describeKind(other.main.kind()), '.');
        for (const std::string& note : other.notes)
            source.notes.push_back(concat(other.main.name, ": ", note));
    };
    readNamed(spec.validation, &Source::validation);
    readNamed(spec.test, &Source::test);
    return source;
}

bool readAlike(const DataSpec& first, const DataSpec& second) {
    const auto key = [](const DataSpec& spec) {
        return std::tie(spec.source, spec.validation, spec.test, spec.table, spec.image);
    };
    return key(first) == key(second) && classColumn(first) == classColumn(second);
}

std::vector<std::string> builtinSources() {
    std::vector<std::string> names = mapped(builtinTables, [](const auto& table) { return std::string(table.first); });
    names.emplace_back("builtin:shapes");
    return names;
}

const Column& requireColumn(const Part& part, std::string_view name, std::string_view setting) {
    if (part.arrays)
        return requireArrayColumn(*part.arrays, part.name, name, setting);
    if (const Column* column = findColumn(*part.table, name))
        return *column;
    const std::vector<std::string> names = mapped(part.table->columns, &Column::name);
    if (name.empty())
        throw Error(setting, " is missing: name the column of ", part.name, " to predict. ", suggestion("", names));
    throw Error(setting, " needs the column ", inQuotes(name), ", which ", part.name, " does not have. ",
                suggestion(name, names));
}

std::string targetIn(const Part& part, const DataSpec& spec) {
    if (spec.target.empty() && part.table && isBuiltin(spec.source))
        return part.table->columns.back().name;
    if (!part.arrays)
        return spec.target;
    if (spec.target.empty())
        return part.arrays->likelyTarget;
    const StoredArray* const named = part.arrays->find(spec.target);
    return named ? named->name : spec.target;
}

} // namespace cairn
