#include "core/data/fitting.h"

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

InputColumn fitColumn(const Column& column, std::span<const std::int64_t> rows, bool standardise) {
    InputColumn input{column.name, column.kind};
    const auto shareOf = [&](std::int64_t count) {
        return static_cast<double>(count) / static_cast<double>(rows.size());
    };
    if (column.kind == ColumnKind::Category) {
        std::vector<bool> seen(column.labels.size());
        for (const std::int64_t row : rows)
            if (const std::int32_t code = column.codes[row]; code >= 0 && !seen[code]) {
                seen[code] = true;
                input.levels.push_back(column.labels[code]);
            }
        input.levels = sortedLabels(std::move(input.levels));
        input.missingShare = shareOf(std::ranges::count_if(rows, [&](auto row) { return column.codes[row] < 0; }));
        return input;
    }
    const Spread spread = spreadOf(column, rows);
    input.fill = spread.scaling.mean;
    input.constant = spread.bounds.width() == 0;
    input.seen = spread.bounds;
    input.missingShare = shareOf(spread.missing);
    // Days since 1970 are no use to a network unscaled.
    if (standardise || column.kind == ColumnKind::Date)
        input.scaling = spread.scaling;
    if (column.kind == ColumnKind::Date)
        input.periods = periodsOf(column, rows, spread.bounds.width());
    return input;
}

Scaling fitTargetScaling(const Selection& fit, const DataSpec& spec) {
    const Spread spread = spreadOf(requireColumn(fit.part, spec.target, "data.target"), fit.rows);
    const Bounds reach = spec.targetWithinReach ? spec.reach : Bounds();
    if (spec.standardise)
        return scalingWithin(reach, spread.bounds, spread.scaling);
    if (!reach.widened(0.05 * spread.scaling.deviation).holds(spread.bounds))
        throw Error("The network's last layer cannot reach the target ", inQuotes(spec.target), ", which runs from ",
                    formatScore(spread.bounds.least), " to ", formatScore(spread.bounds.most),
                    ". End the network with Linear, or set data.scale to \"standard\".");
    return {};
}

Preprocessing fitTable(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                       std::vector<std::string>& notes) {
    Preprocessing fitted{.target = spec.target,
                         .targetScaling = classes.empty() ? fitTargetScaling(fit, spec) : Scaling(),
                         .classes = classes};
    if (!spec.table.format1)
        fitted.spelling = fit.part.table->spelling;
    std::vector<std::string> unusable;
    std::vector<std::string> constant;
    for (const Column& column : fit.part.table->columns) {
        if (column.name == spec.target || std::ranges::count(spec.ignore, column.name) > 0)
            continue;
        if (column.kind > ColumnKind::Date) {
            unusable.push_back(concat(inQuotes(column.name), " (", kindName(column.kind), ')'));
            continue;
        }
        const InputColumn& input = fitted.columns.emplace_back(fitColumn(column, fit.rows, spec.standardise));
        if (input.constant || (input.kind == ColumnKind::Category && input.levels.size() < 2))
            constant.push_back(inQuotes(column.name));
    }
    if (!unusable.empty())
        notes.push_back(concat("Left out of the inputs: ", listed(unusable), ". data.kinds can bring a column back."));
    if (!constant.empty())
        notes.push_back(
            concat("Constant on the fit rows, so the network can learn nothing from it: ", listed(constant), '.'));
    if (fitted.inputShape()[0] == 0)
        throw Error(fit.part.name, " has no column left to use as an input. Check data.ignore and data.kinds.");
    return fitted;
}

Preprocessing fitImages(const Selection& fit, const DataSpec& spec) {
    const ImageSet& images = *fit.part.images;
    const auto forChannel = [&](const std::vector<double>& values, std::int64_t channel, double otherwise) {
        if (values.size() > 1 && std::ssize(values) != images.shape[0])
            throw Error("data.mean and data.std need one number, or one for each channel, and these images have ",
                        counted(images.shape[0], "channel"), '.');
        return values.empty() ? otherwise : values[values.size() == 1 ? 0 : channel];
    };
    Preprocessing fitted{.classes = images.classes, .imageShape = images.shape, .tones = tonesOf(fit)};
    for (std::int64_t channel = 0; channel < images.shape[0]; ++channel)
        fitted.channels.push_back({forChannel(spec.mean, channel, 0), forChannel(spec.deviation, channel, 1)});
    return fitted;
}

} // namespace

void requireSuitableSettings(const Part& part, const DataSpec& spec) {
    if (part.images) {
        if (!spec.target.empty() || !spec.ignore.empty() || spec.task == Task::Regression)
            throw Error("data.target, data.ignore and regression are for tables, and ", part.name, " holds images.");
        return;
    }
    if (spec.image.size || spec.image.channels || !spec.mean.empty() || !spec.deviation.empty())
        throw Error("data.size, channels, mean and std are for images, and ", part.name, " is a table.");
    for (const std::string& name : spec.ignore)
        requireColumn(part, name, "data.ignore");
    for (const auto& [name, kind] : spec.table.kinds)
        if (requireColumn(part, name, "data.kinds").kind != kind && isBuiltin(spec.source))
            throw Error("data.kinds cannot change the columns of ", spec.source, ". Remove it.");
}

Preprocessing fitPreprocessing(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                               std::vector<std::string>& notes) {
    return fit.part.table ? fitTable(fit, spec, classes, notes) : fitImages(fit, spec);
}

} // namespace cairn
