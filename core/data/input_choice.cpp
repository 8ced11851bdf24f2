#include "core/data/input_choice.h"

#include "core/base/lists.h"
#include "core/data/labels.h"

namespace cairn {
namespace {

/// Of several categories that the name begins with, the one that has such a level, or else the longest.
ChosenInput inputNamed(const Part& part, const std::string& name) {
    if (const Column* column = findColumnLoosely(*part.table, name))
        return {column};
    ChosenInput found;
    for (const Column& column : part.table->columns) {
        const std::string prefix = levelName(column, {});
        if (column.kind != ColumnKind::Category || !name.starts_with(prefix))
            continue;
        const std::vector level{name.substr(prefix.size())};
        if (const std::int64_t at = positionsAmong(column.labels, level, true)[0]; at >= 0)
            return {&column, {column.labels[at]}};
        // The network's author may have seen a level that these rows lack.
        if (!found.column || column.name.size() > found.column->name.size())
            found = {&column, level};
    }
    return found.column ? found : ChosenInput{&requireColumn(part, name, "data.columns")};
}

std::vector<ChosenInput> namedInputs(const Part& part, const DataSpec& spec) {
    std::vector<ChosenInput> inputs;
    for (const std::string& name : spec.columns) {
        const ChosenInput input = inputNamed(part, name);
        const std::string quoted = inQuotes(input.column->name);
        if (input.column->name == spec.target)
            throw Error("data.columns names the target ", quoted, " as an input.");
        if (input.column->kind > ColumnKind::Date)
            throw Error("data.columns names ", quoted, ", which reads as ", kindName(input.column->kind),
                        ". Set its kind in data.kinds.");
        const auto earlier = std::ranges::find(inputs, input.column, &ChosenInput::column);
        if (earlier == inputs.end())
            inputs.push_back(input);
        else if (earlier + 1 == inputs.end() && !earlier->levels.empty() && !input.levels.empty() &&
                 std::ranges::count(earlier->levels, input.levels[0]) == 0)
            extend(earlier->levels, input.levels);
        else
            throw Error("data.columns must name ", quoted, " once, or its levels once each and side by side.");
    }
    return inputs;
}

std::vector<ChosenInput> usableInputs(const Part& part, const DataSpec& spec, std::vector<std::string>& notes) {
    std::vector<ChosenInput> inputs;
    std::vector<std::string> unusable;
    for (const Column& column : part.table->columns) {
        if (column.name == spec.target || std::ranges::count(spec.ignore, column.name) > 0)
            continue;
        if (column.kind > ColumnKind::Date)
            unusable.push_back(concat(inQuotes(column.name), " (", kindName(column.kind), ')'));
        else
            inputs.push_back({&column});
    }
    if (!unusable.empty())
        notes.push_back(concat("Left out of the inputs: ", listed(unusable), ". data.kinds can bring a column back."));
    return inputs;
}

} // namespace

std::vector<ChosenInput> chooseInputs(const Part& table, const DataSpec& spec, std::vector<std::string>& notes) {
    std::vector<ChosenInput> inputs =
        spec.columns.empty() ? usableInputs(table, spec, notes) : namedInputs(table, spec);
    for (const auto& [name, levels] : spec.codes) {
        const auto input = std::ranges::find(inputs, &requireColumn(table, name, "data.codes"), &ChosenInput::column);
        if (input == inputs.end() || input->column->kind != ColumnKind::Category || !input->levels.empty() ||
            levels.empty())
            throw Error("data.codes needs ", inQuotes(name), " to be a category that is an input as a whole, ",
                        "and a list of its levels.");
        *input = {input->column, levels, true};
    }
    return inputs;
}

std::string levelName(const Column& column, std::string_view level) {
    return concat(column.name, '_', level);
}

} // namespace cairn
