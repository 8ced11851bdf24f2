#include "core/data/fitting.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_choice.h"
#include "core/data/arrays/array_scaling.h"
#include "core/data/input_choice.h"
#include "core/data/labels.h"
#include "core/data/spread.h"
#include "core/data/target.h"
#include "core/data/unlike_inputs.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

std::vector<double> periodsOf(const Column& column, std::span<const std::int64_t> rows, double range) {
    std::vector<double> periods;
    for (const double period : {365.25, 7.0})
        if (range >= period)
            periods.push_back(period);
    const auto hasTime = [&](std::int64_t row) { return std::abs(std::fmod(column.numbers[row], 1)) > 0; };
    if (std::ranges::any_of(rows, hasTime))
        periods.push_back(1);
    return periods;
}

/// The position of each cell's level among `levels`, as a column of numbers.
Column codesOf(const Column& column, const std::vector<std::string>& levels) {
    const std::vector<std::int64_t> positions = positionsAmong(levels, column.labels, true);
    return {.numbers = mapped(column.codes, [&](std::int32_t code) {
                return code < 0 || positions[code] < 0 ? NAN : static_cast<double>(positions[code]);
            })};
}

InputColumn fitColumn(const ChosenInput& chosen, std::span<const std::int64_t> rows, const DataSpec& spec) {
    const Column& column = *chosen.column;
    InputColumn input{.name = column.name, .kind = column.kind, .levels = chosen.levels, .coded = chosen.coded};
    const auto shareOf = [&](std::int64_t count) {
        return static_cast<double>(count) / static_cast<double>(rows.size());
    };
    if (input.isOneHot()) {
        std::vector<bool> seen(column.labels.size());
        const std::vector<std::int64_t> named = positionsAmong(chosen.levels, column.labels, true);
        std::vector<std::string> others;
        for (const std::int64_t row : rows)
            if (const std::int32_t code = column.codes[row]; code >= 0 && !seen[code] && named[code] < 0) {
                seen[code] = true;
                others.push_back(column.labels[code]);
            }
        input.droppedLevels = chosen.levels.empty() ? 0 : std::ssize(others);
        extend(input.levels, sortedLabels(std::move(others)));
        input.missingShare = shareOf(std::ranges::count_if(rows, [&](auto row) { return column.codes[row] < 0; }));
        return input;
    }
    const Spread spread = chosen.coded ? spreadOf(codesOf(column, chosen.levels), rows) : spreadOf(column, rows);
    input.fill = spread.scaling.mean;
    input.constant = spread.bounds.width() == 0;
    if (!input.coded)
        input.seen = spread.bounds;
    input.missingShare = shareOf(spread.missing);
    // Days since 1970 are no use to a network unscaled.
    if (spec.standardise.value_or(true) || column.kind == ColumnKind::Date)
        input.scaling = spread.scaling;
    if (column.kind == ColumnKind::Date)
        input.periods = periodsOf(column, rows, spread.bounds.width());
    return input;
}

Scaling fitTargetScaling(const Selection& fit, const DataSpec& spec) {
    if (spec.targetMean || spec.targetDeviation)
        return {spec.targetMean.value_or(0), spec.targetDeviation.value_or(1)};
    const Spread spread = spreadOf(requireColumn(fit.part, spec.target, "data.target"), fit.rows);
    const Bounds reach = spec.targetWithinReach ? spec.reach : Bounds();
    if (spec.standardise.value_or(true))
        return scalingWithin(reach, spread.bounds, spread.scaling);
    if (!reach.widened(0.05 * spread.scaling.deviation).holds(spread.bounds))
        throw Error("The network's last layer cannot reach the target ", inQuotes(spec.target), ", which runs from ",
                    formatScore(spread.bounds.least), " to ", formatScore(spread.bounds.most),
                    ". End the network with Linear, or set data.scale to \"standard\".");
    return {};
}

void scaleAsGiven(Preprocessing& fitted, const DataSpec& spec) {
    const std::vector<Scaling> scalings = givenScalings(spec, fitted.inputShape()[0], "input");
    auto next = scalings.begin();
    for (InputColumn& input : fitted.columns) {
        if (!input.isOneHot())
            input.scaling = *next;
        else if (std::count(next, next + input.width(), Scaling()) < input.width())
            input.levelScalings.assign(next, next + input.width());
        next += input.width();
    }
}

/// With no inputs yet.
Preprocessing fitTarget(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes) {
    return {.target = spec.target,
            .targetScaling = classes.empty() ? fitTargetScaling(fit, spec) : Scaling(),
            .classes = classes};
}

Preprocessing fitTable(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                       std::vector<std::string>& notes) {
    Preprocessing fitted = fitTarget(fit, spec, classes);
    if (!spec.table.format1)
        fitted.spelling = fit.part.table->spelling;
    std::vector<std::string> constant;
    for (const ChosenInput& chosen : chooseInputs(fit.part, spec, notes)) {
        const InputColumn& input = fitted.columns.emplace_back(fitColumn(chosen, fit.rows, spec));
        if (input.constant || (input.kind == ColumnKind::Category && input.levels.size() < 2))
            constant.push_back(inQuotes(input.name));
    }
    if (!constant.empty())
        notes.push_back(
            concat("Constant on the fit rows, so the network can learn nothing from it: ", listed(constant), '.'));
    if (fitted.inputShape()[0] == 0)
        throw Error(fit.part.name, " has no column left to use as an input. Check data.ignore and data.kinds.");
    if (!spec.mean.empty() || !spec.deviation.empty())
        scaleAsGiven(fitted, spec);
    return fitted;
}

Preprocessing fitImages(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes) {
    const ImageSet& images = *fit.part.images;
    return {.classes = classes,
            .imageShape = images.shape,
            .channels = givenScalings(spec, images.shape[0], "channel"),
            .tones = tonesOf(fit)};
}

Preprocessing fitArrays(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                        std::vector<std::string>& notes) {
    Preprocessing fitted = fitTarget(fit, spec, classes);
    fitted.arrays = chooseArrays(fit.part, spec, notes);
    fitArrayScalings(fitted.arrays, fit, spec, notes);
    return fitted;
}

} // namespace

void requireSuitableSettings(const Part& part, const DataSpec& spec) {
    if (part.arrays)
        return requireSettingsForArrays(part, spec);
    if (part.images) {
        if (!spec.target.empty() || !spec.ignore.empty() || !spec.columns.empty() || !spec.codes.empty() ||
            spec.task == Task::Regression)
            throw Error("data.target, ignore, columns, codes and regression are for tables, and ", part.name,
                        " holds images.");
        return;
    }
    if (spec.image.size || spec.image.channels)
        throw Error("data.size and data.channels are for images, and ", part.name, " is a table.");
    for (const std::string& name : spec.ignore)
        requireColumn(part, name, "data.ignore");
    for (const auto& [name, kind] : spec.table.kinds)
        if (requireColumn(part, name, "data.kinds").kind != kind && isBuiltin(spec.source))
            throw Error("data.kinds cannot change the columns of ", spec.source, ". Remove it.");
}

std::vector<Scaling> givenScalings(const DataSpec& spec, std::int64_t count, std::string_view thing) {
    const auto valueAt = [&](const std::vector<double>& values, std::int64_t at, double otherwise) {
        if (values.size() > 1 && std::ssize(values) != count)
            throw Error("data.mean and data.std need one number, or one for each ", thing, ", and this data has ",
                        counted(count, thing), '.');
        return values.empty() ? otherwise : values[values.size() == 1 ? 0 : at];
    };
    return mapped(rowsInOrder(count),
                  [&](std::int64_t at) { return Scaling{valueAt(spec.mean, at, 0), valueAt(spec.deviation, at, 1)}; });
}

Preprocessing fitPreprocessing(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                               std::vector<std::string>& notes) {
    if (fit.part.arrays)
        return fitArrays(fit, spec, classes, notes);
    return fit.part.table ? fitTable(fit, spec, classes, notes) : fitImages(fit, spec, classes);
}

} // namespace cairn
