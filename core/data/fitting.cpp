#include "core/data/fitting.h"

#include "core/base/parse_number.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t mostClasses = 1000;
constexpr std::size_t mostInferredClasses = 10;

struct Spread {
    Scaling scaling;
    double range = 0;
};

Spread spreadOf(const Column& column, std::span<const std::int64_t> rows) {
    std::vector<double> values;
    values.reserve(rows.size());
    for (const std::int64_t row : rows)
        if (!isMissing(column, row))
            values.push_back(column.numbers[row]);
    if (values.empty())
        return {};
    const auto [least, most] = std::ranges::minmax(values);
    if (least == most)
        return {{least, 1}};
    const auto count = static_cast<double>(values.size());
    double mean = 0;
    for (const double value : values)
        mean += value;
    mean /= count;
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    if (!std::isnormal(squares))
        throw Error("The numbers of the column ", inQuotes(column.name), " are too extreme to scale. Rescale them.");
    return {{mean, std::sqrt(squares / count)}, most - least};
}

/// In numeric order if all are numbers, and otherwise in the order of their bytes, as Python sorts.
std::vector<std::string> sortedLabels(std::vector<std::string> labels) {
    const auto numberIn = [](const std::string& label) { return parseNumber(label).value_or(NAN); };
    std::ranges::sort(labels);
    if (std::ranges::all_of(labels, [&](const std::string& label) { return std::isfinite(numberIn(label)); }))
        std::ranges::stable_sort(labels, {}, numberIn);
    return labels;
}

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
    if (column.kind == ColumnKind::Category) {
        std::vector<bool> seen(column.labels.size());
        for (const std::int64_t row : rows)
            if (const std::int32_t code = column.codes[row]; code >= 0 && !seen[code]) {
                seen[code] = true;
                input.levels.push_back(column.labels[code]);
            }
        input.levels = sortedLabels(std::move(input.levels));
        return input;
    }
    const Spread spread = spreadOf(column, rows);
    input.fill = spread.scaling.mean;
    input.constant = spread.range == 0;
    // Days since 1970 are no use to a network unscaled.
    if (standardise || column.kind == ColumnKind::Date)
        input.scaling = spread.scaling;
    if (column.kind == ColumnKind::Date)
        input.periods = periodsOf(column, rows, spread.range);
    return input;
}

/// Stops one past `most`.
std::set<double> distinctNumbers(const Column& column, std::size_t most) {
    std::set<double> values;
    for (auto value = column.numbers.begin(); value != column.numbers.end() && values.size() <= most; ++value)
        if (std::isfinite(*value))
            values.insert(*value);
    return values;
}

bool looksLikeClassNumbers(const Column& column) {
    const std::set<double> values = distinctNumbers(column, mostInferredClasses);
    return values.size() >= 2 && values.size() <= mostInferredClasses && column.numbers.size() >= 4 * values.size() &&
           std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

std::vector<std::string> classesOf(const Column& target) {
    std::vector<std::string> classes = target.labels;
    for (const double value : distinctNumbers(target, mostClasses))
        classes.push_back(numberText(value));
    if (classes.size() < 2 || classes.size() > mostClasses)
        throw Error("The target ", inQuotes(target.name), " has ", classes.size() < 2 ? "only one" : "too many",
                    " different values to be classes: there must be from 2 to ", formatCount(mostClasses),
                    ". Choose another data.target, or another data.task.");
    return sortedLabels(std::move(classes));
}

void fitTarget(Preprocessing& fitted, const Selection& fit, const DataSpec& spec, std::vector<std::string>& notes) {
    const Column& target = requireColumn(fit.part, spec.target, "data.target");
    fitted.target = target.name;
    const bool isNumber = target.kind == ColumnKind::Number;
    if (!isNumber && (target.kind != ColumnKind::Category || spec.task == Task::Regression))
        throw Error("The target ", inQuotes(target.name), " reads as ", kindName(target.kind), ", which Cairn cannot ",
                    spec.task == Task::Regression ? "predict by regression" : "predict",
                    ". Choose another data.target, or make it a \"number\" or a \"category\" in data.kinds.");
    const bool inferred = !spec.task && isNumber && looksLikeClassNumbers(target);
    if (!isNumber || inferred || spec.task == Task::Classification)
        fitted.classes = classesOf(target);
    else if (spec.standardise)
        fitted.targetScaling = spreadOf(target, fit.rows).scaling;
    if (inferred)
        notes.push_back(concat(inQuotes(target.name), " has only ", fitted.classes.size(),
                               " whole values, so they are ",
                               "taken as classes. Set data.task to \"regression\" to predict it as a number."));
}

Preprocessing fitTable(const Selection& fit, const DataSpec& spec, std::vector<std::string>& notes) {
    if (spec.image != ImageOptions() || !spec.mean.empty() || !spec.deviation.empty())
        throw Error("data.size, channels, mean and std are for images, and ", fit.part.name, " is a table.");
    for (const std::string& name : spec.ignore)
        requireColumn(fit.part, name, "data.ignore");
    for (const auto& [name, kind] : spec.table.kinds)
        if (requireColumn(fit.part, name, "data.kinds").kind != kind && isBuiltin(spec.source))
            throw Error("data.kinds cannot change the columns of ", spec.source, ". Remove it.");
    Preprocessing fitted;
    fitTarget(fitted, fit, spec, notes);

    std::vector<std::string> unusable;
    std::vector<std::string> constant;
    for (const Column& column : fit.part.table->columns) {
        if (column.name == spec.target || std::ranges::find(spec.ignore, column.name) != spec.ignore.end())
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

Preprocessing fitImages(const Part& part, const DataSpec& spec) {
    if (!spec.target.empty() || !spec.ignore.empty() || spec.task == Task::Regression)
        throw Error("data.target, data.ignore and regression are for tables, and ", part.name, " holds images.");
    const ImageSet& images = *part.images;
    if (images.classes.size() < 2)
        throw Error(part.name, " needs at least two classes: one folder of images for each.");
    const auto forChannel = [&](const std::vector<double>& values, std::int64_t channel, double otherwise) {
        if (values.size() > 1 && std::ssize(values) != images.shape[0])
            throw Error("data.mean and data.std need one number, or one for each channel, and these images have ",
                        counted(images.shape[0], "channel"), '.');
        return values.empty() ? otherwise : values[values.size() == 1 ? 0 : channel];
    };
    Preprocessing fitted{.classes = images.classes, .imageShape = images.shape};
    for (std::int64_t channel = 0; channel < images.shape[0]; ++channel)
        fitted.channels.push_back({forChannel(spec.mean, channel, 0), forChannel(spec.deviation, channel, 1)});
    return fitted;
}

} // namespace

Preprocessing fitPreprocessing(const Selection& fit, const DataSpec& spec, std::vector<std::string>& notes) {
    return fit.part.table ? fitTable(fit, spec, notes) : fitImages(fit.part, spec);
}

} // namespace cairn
