#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
#include "core/data/arrays/array_set.h"
#include "core/data/profile.h"
#include "core/data/splitting/split.h"
#include "core/data/target.h"
#include "core/experiment/toml.h"
#include "core/run/run_data.h"

namespace cairn::cli {
namespace {

Experiment experimentFor(const Options& options) {
    std::vector<std::string> overrides = options.overrides;
    if (!options.target.empty())
        overrides.push_back("data.target=" + formatTomlValue(options.target));
    if (lowercased(options.first.extension().string()) == ".toml")
        return loadExperiment(options.first, overrides);
    Experiment experiment;
    overrides.insert(overrides.begin(), "data.source=" + formatTomlValue(options.first.string()));
    applyOverrides(experiment, overrides);
    return experiment;
}

void describeColumns(const DataProfile& profile, Answer& answer) {
    Rows rows{{"column", "kind", "missing", "mean", ""}};
    for (const ColumnProfile& column : profile.columns)
        rows.push_back({column.name, std::string(kindName(column.kind)), formatCount(column.missing),
                        column.kind == ColumnKind::Number ? formatScore(column.mean) : "", column.warning});
    answer.text += concat(counted(profile.rows, "row"), ", ", counted(std::ssize(profile.columns), "column"), "\n\n",
                          formatColumns(rows));
    answer.fields.emplace_back("columns", listOf(profile.columns, [](const ColumnProfile& column) {
                                   return Value::dict(
                                       {{"name", column.name},
                                        {"kind", std::string(kindName(column.kind))},
                                        {"missing", column.missing},
                                        {"mean", column.kind == ColumnKind::Number ? Value(column.mean) : Value()},
                                        {"warning", column.warning.empty() ? Value() : Value(column.warning)}});
                               }));
}

std::string roleOf(const StoredArray& array, const Dataset& data) {
    if (array.name == data.spec.target)
        return "target";
    if (array.name == data.splitChoice.idColumn)
        return "subjects";
    return std::ranges::count(data.preprocessing.arrays, array.name, &InputArray::name) > 0 ? "input" : "left out";
}

/// `data` is null if the arrays cannot be trained on.
void describeArrays(const ArraySet& set, const Dataset* data, Answer& answer) {
    Rows rows{{"array", "dtype", "shape", "role"}};
    std::vector<Value> arrays;
    for (const StoredArray& array : set.arrays) {
        const std::string role = data ? roleOf(array, *data) : "";
        rows.push_back({array.name, array.type, formatShape(array.shape), role});
        arrays.push_back(Value::dict({{"name", array.name},
                                      {"dtype", array.type},
                                      {"shape", listOf(array.shape)},
                                      {"role", data ? Value(role) : Value()}}));
    }
    answer.text +=
        concat(counted(set.rows, "row"), ", ", counted(std::ssize(set.arrays), "array"), "\n\n", formatColumns(rows));
    answer.fields.emplace_back("arrays", Value::list(std::move(arrays)));
    if (data)
        answer.fields.emplace_back("inputs", listOf(data->preprocessing.inputs(), [](const FieldType& input) {
                                       return Value::dict({{"name", input.name},
                                                           {"dtype", std::string(dtypeName(input.dtype))},
                                                           {"shape", listOf(input.rowShape)}});
                                   }));
}

void describeSplit(const SplitChoice& choice, std::span<const Selection> parts, Answer& answer) {
    const std::vector<std::int64_t> sizes = mapped(parts, [](const Selection& part) { return std::ssize(part.rows); });
    answer.text += concat('\n', choice.reason, '\n', formatCount(sizes[0]), " to fit, ", formatCount(sizes[1]),
                          " to validate and ", formatCount(sizes[2]), " to test\n");
    extend(answer.fields, {{"split_by", choice.rule.text()},
                           {"split_reason", choice.reason},
                           {"split_rows", listOf(sizes)},
                           {"copies", choice.copies}});
}

void trySplitting(const Source& source, const DataSpec& spec, Answer& answer) {
    try {
        const SplitRows split = splitRows(source, spec, findClasses(source.main, spec, answer.notes), answer.notes);
        describeSplit(split.choice, split.selections, answer);
    } catch (const Error& error) {
        answer.notes.push_back(concat("It cannot be split for training. ", error.what()));
    }
}

/// What arrays become depends on their values, so they are prepared as a run would prepare them.
std::shared_ptr<const Dataset> tryPreparing(const Source& source, const DataSpec& spec, Answer& answer) {
    try {
        std::shared_ptr<const Dataset> data = prepareDataset(source, spec);
        answer.notes = data->notes;
        return data;
    } catch (const Error& error) {
        answer.notes.push_back(concat("It cannot be trained on. ", error.what()));
        return nullptr;
    }
}

} // namespace

Answer data(const Options& options) {
    const DataSpec spec = dataToLoad(experimentFor(options));
    const Source source = readSource(spec, options.progress);
    if (source.main.columns() && !spec.target.empty())
        requireColumn(source.main, spec.target, "The target");
    const DataProfile profile =
        profileData(source.main, source.main.arrays ? targetIn(source.main, spec) : spec.target, options.progress);
    Answer answer{.notes = source.notes};
    const std::int64_t rows = profile.rows;
    const std::shared_ptr<const Dataset> prepared = source.main.arrays ? tryPreparing(source, spec, answer) : nullptr;
    if (source.main.table) {
        describeColumns(profile, answer);
    } else if (source.main.arrays) {
        describeArrays(*source.main.arrays, prepared.get(), answer);
    } else {
        answer.text = concat(counted(rows, "image"), " of ", formatShape(source.main.images->shape), '\n');
        answer.fields.emplace_back("shape", listOf(source.main.images->shape));
        answer.fields.emplace_back("train_rows", rows);
    }
    for (const auto& [name, part] : {std::pair("validation", &source.validation), std::pair("test", &source.test)}) {
        if (!*part)
            continue;
        answer.text += concat("and ", formatCount((*part)->rows()), " for ", name, '\n');
        answer.fields.emplace_back(concat(name, "_rows"), (*part)->rows());
    }
    answer.fields.emplace(answer.fields.begin(), "rows", rows);
    if (!profile.classes.empty()) {
        Rows table{{"class", "rows"}};
        for (const LabelCount& label : profile.classes)
            table.push_back({label.label, formatCount(label.count)});
        answer.text += '\n' + formatColumns(table);
        answer.fields.emplace_back("classes", listOf(profile.classes, &LabelCount::label));
        answer.fields.emplace_back("class_rows", listOf(profile.classes, &LabelCount::count));
    }
    if (prepared)
        describeSplit(prepared->splitChoice, prepared->selections, answer);
    else if (source.main.images || (source.main.table && !spec.target.empty()))
        trySplitting(source, spec, answer);
    return answer;
}

} // namespace cairn::cli
