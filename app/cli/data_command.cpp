#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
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

void describeSplit(const Source& source, const DataSpec& spec, Answer& answer) {
    try {
        const SplitRows split = splitRows(source, spec, findClasses(source.main, spec, answer.notes), answer.notes);
        const std::vector<std::int64_t> sizes =
            mapped(split.selections, [](const Selection& part) { return std::ssize(part.rows); });
        answer.text += concat('\n', split.choice.reason, '\n', formatCount(sizes[0]), " to fit, ",
                              formatCount(sizes[1]), " to validate and ", formatCount(sizes[2]), " to test\n");
        extend(answer.fields, {{"split_by", split.choice.rule.text()},
                               {"split_reason", split.choice.reason},
                               {"split_rows", listOf(sizes)},
                               {"copies", split.choice.copies}});
    } catch (const Error& error) {
        answer.notes.push_back(concat("It cannot be split for training. ", error.what()));
    }
}

} // namespace

Answer data(const Options& options) {
    const DataSpec spec = dataToLoad(experimentFor(options));
    const Source source = readSource(spec, options.progress);
    if (source.main.table && !spec.target.empty())
        requireColumn(source.main, spec.target, "The target");
    const DataProfile profile = profileData(source.main, spec.target, options.progress);
    Answer answer{.notes = source.notes};
    const std::int64_t rows = profile.rows;
    if (source.main.table) {
        describeColumns(profile, answer);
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
    if (source.main.images || !spec.target.empty())
        describeSplit(source, spec, answer);
    return answer;
}

} // namespace cairn::cli
