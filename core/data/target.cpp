#include "core/data/target.h"

#include "core/base/lists.h"
#include "core/data/arrays/array_set.h"
#include "core/data/labels.h"
#include "core/data/splitting/units.h"
#include "core/data/spread.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t mostClasses = 1000;
/// Up to this many whole numbers are classes, whatever they look like.
constexpr std::size_t fewClasses = 10;

/// In rising order. Stops one past `mostClasses`.
std::vector<double> distinctNumbers(const Column& column) {
    std::set<double> values;
    for (auto value = column.numbers.begin(); value != column.numbers.end() && values.size() <= mostClasses; ++value)
        if (std::isfinite(*value))
            values.insert(*value);
    return {values.begin(), values.end()};
}

enum class Ordering { Ordered, Unordered, Unclear };

/// Whether the inputs change gradually from each value of the target to the next, as they do along a quantity.
/// Between classes, they are as far from the next as from any other.
Ordering orderingOf(const Table& table, const Column& target, std::span<const double> values) {
    constexpr std::int64_t mostRows = 50'000;
    constexpr std::size_t mostColumns = 64;
    std::vector<std::pair<std::int64_t, std::size_t>> rows;
    for (std::int64_t row = 0; row < table.rows; row += 1 + table.rows / mostRows)
        if (!isMissing(target, row))
            rows.emplace_back(row, std::ranges::lower_bound(values, target.numbers[row]) - values.begin());
    const std::vector<std::int64_t> used = mapped(rows, [](const auto& row) { return row.first; });
    double steps = 0;
    double spread = 0;
    double noise = 0;
    for (std::size_t i = 0; i < table.columns.size(); i += 1 + table.columns.size() / mostColumns) {
        const Column& column = table.columns[i];
        if (&column == &target || column.kind != ColumnKind::Number)
            continue;
        const Scaling scaling = spreadOf(column, used).scaling;
        std::vector<double> sums(values.size());
        std::vector<double> counts(values.size());
        for (const auto& [row, value] : rows) {
            sums[value] += isMissing(column, row) ? 0 : scaling.apply(column.numbers[row]);
            ++counts[value];
        }
        for (std::size_t value = 1; value < values.size(); ++value) {
            // Weighted so that chance alone gives each term a mean of 1.
            const double pair = counts[value] * counts[value - 1];
            if (pair == 0)
                continue;
            const double mean = sums[value] / counts[value];
            const double before = sums[value - 1] / counts[value - 1];
            const double weight = pair / (counts[value] + counts[value - 1]);
            steps += weight * (mean - before) * (mean - before);
            spread += weight * (mean * mean + before * before);
            ++noise;
        }
    }
    if (spread <= 2.5 * noise)
        return Ordering::Unclear;
    return steps - noise > 0.6 * (spread - noise) ? Ordering::Unordered : Ordering::Ordered;
}

Ordering orderingOf(const Part& part, const Column& target, std::span<const double> values) {
    if (part.table)
        return orderingOf(*part.table, target, values);
    return orderingOf(Table{sampleOfColumns(*part.arrays, target.name), part.rows()}, target, values);
}

/// PyTorch wants classes as integers, and quantities as floats.
bool isSavedAsIntegers(const Part& part, const Column& target) {
    return part.arrays && !part.arrays->find(target.name)->type.starts_with("float");
}

bool looksLikeClassNumbers(const Part& part, const Column& target, std::span<const double> values, const DataSpec& spec,
                           std::vector<std::string>& notes) {
    if (values.size() < 2 || values.size() > mostClasses || target.numbers.size() < 4 * values.size() ||
        !std::ranges::all_of(values, [](double value) { return value == std::floor(value); }))
        return false;
    const std::string name = inQuotes(target.name);
    constexpr std::string_view asNumber = " Set data.task to \"regression\" to predict it as a number.";
    if (values.size() <= fewClasses) {
        notes.push_back(
            concat(name, " has only ", values.size(), " whole values, so they are taken as classes.", asNumber));
        return true;
    }
    const bool isNamed = mentions(target.name, {"label", "class", "categor", "letter", "digit", "species", "type"});
    const bool isNumbering =
        (values.front() == 0 || values.front() == 1) && values.back() < 1.2 * static_cast<double>(values.size());
    if (spec.table.format1 || (!isNamed && !isNumbering))
        return false;
    const Ordering ordering = orderingOf(part, target, values);
    if (ordering == Ordering::Unordered ||
        (ordering == Ordering::Unclear && (isNamed || isSavedAsIntegers(part, target)))) {
        notes.push_back(concat(name, " has ", values.size(),
                               " whole values in which the inputs show no order, so they ", "are taken as classes.",
                               asNumber));
        return true;
    }
    notes.push_back(concat(name, " has ", values.size(), " whole values, and is predicted as a number. If they stand ",
                           "for classes, set data.task to \"classification\"."));
    return false;
}

void requireClassCount(const Column& target, std::int64_t count) {
    if (count < 2 || count > static_cast<std::int64_t>(mostClasses))
        throw Error("The target ", inQuotes(target.name), " has ", count < 2 ? "only one" : "too many",
                    " different values to be classes: there must be from 2 to ", formatCount(mostClasses),
                    ". Choose another data.target, or another data.task.");
}

} // namespace

std::vector<std::string> findClasses(const Part& part, const DataSpec& spec, std::vector<std::string>& notes) {
    if (part.images) {
        if (part.images->classes.size() < 2)
            throw Error(part.name, " needs at least two classes: one folder of images for each.");
        return part.images->classes;
    }
    const Column& target = requireColumn(part, spec.target, "data.target");
    const bool isNumber = target.kind == ColumnKind::Number;
    if (target.texts.size() > mostClasses && spec.task != Task::Regression)
        requireClassCount(target, std::max<std::int64_t>(2, unitsOfEqual(hashCells(target, allRows(part).rows)).count -
                                                                target.missing));
    if (!isNumber && (target.kind != ColumnKind::Category || spec.task == Task::Regression))
        throw Error("The target ", inQuotes(target.name), " reads as ", kindName(target.kind), ", which Cairn cannot ",
                    spec.task == Task::Regression ? "predict by regression" : "predict",
                    ". Choose another data.target, or make it a \"number\" or a \"category\" in data.kinds.");
    if (spec.task == Task::Regression)
        return {};
    const std::vector<double> values = distinctNumbers(target);
    if (isNumber && !spec.task && !looksLikeClassNumbers(part, target, values, spec, notes))
        return {};
    std::vector<std::string> classes = isNumber ? mapped(values, numberText) : target.labels;
    requireClassCount(target, std::ssize(classes));
    return sortedLabels(std::move(classes));
}

std::vector<std::string> orderedClasses(const std::vector<std::string>& found, std::vector<std::string> given) {
    if (given.empty())
        return found;
    if (found.empty())
        throw Error("data.classes is for classification. Remove it, or set data.task.");
    if (std::set(given.begin(), given.end()).size() < given.size())
        throw Error("data.classes names a class twice.");
    const std::vector<std::int64_t> positions = positionsAmong(given, found, true);
    for (std::size_t label = 0; label < found.size(); ++label) {
        if (positions[label] < 0)
            throw Error("data.classes lacks the data's class ", inQuotes(found[label]), '.');
        given[positions[label]] = found[label];
    }
    return given;
}

std::vector<double> targetValues(const Selection& selection, const std::string& target,
                                 const std::vector<std::string>& classes, bool respelt) {
    const Part& part = selection.part;
    const Column* const column = part.columns() ? &requireColumn(part, target, "data.target") : nullptr;
    const bool isNumber = column && column->kind == ColumnKind::Number;
    if (classes.empty() ? !isNumber : column && column->kind > ColumnKind::Category)
        throw Error("The network predicts a ", classes.empty() ? "number" : "class", ", but the target in ", part.name,
                    " is not one.");
    if (classes.empty())
        return mapped(selection.rows, [&](std::int64_t row) { return column->numbers[row]; });

    const std::vector<double> numbers = isNumber ? distinctNumbers(*column) : std::vector<double>();
    if (numbers.size() > mostClasses)
        requireClassCount(*column, std::ssize(numbers));
    const std::vector<std::string> labels = isNumber ? mapped(numbers, numberText)
                                            : column ? column->labels
                                                     : part.images->classes;
    const std::vector<std::int64_t> positions = positionsAmong(classes, labels, respelt && column);
    return mapped(selection.rows, [&](std::int64_t row) {
        const std::int64_t code = isNumber ? std::ranges::lower_bound(numbers, column->numbers[row]) - numbers.begin()
                                  : column ? column->codes[row]
                                           : part.images->labels[row];
        if (positions[code] < 0)
            throw Error(part.name, " has the class ", inQuotes(labels[code]), ", which the training data does not. ",
                        suggestion(labels[code], classes));
        return static_cast<double>(positions[code]);
    });
}

Scaling scalingWithin(const Bounds& reach, const Bounds& target, const Scaling& standard) {
    if (reach == Bounds())
        return standard;
    if (std::isinf(reach.width())) {
        // A target that the layer keeps from going below 0 stays so, unless it lies far from there.
        const bool keepsZero = target.least >= 0 && target.least <= 3 * standard.deviation;
        return {keepsZero ? 0 : target.least - standard.deviation, standard.deviation};
    }
    if (reach.holds(target) && target.width() >= 0.1 * reach.width())
        return {};
    // The layer only nears its ends, and new rows may lie a little beyond these.
    constexpr double usedShare = 0.8;
    const double deviation = target.width() > 0 ? target.width() / (usedShare * reach.width()) : 1;
    return {std::midpoint(target.least, target.most) - deviation * std::midpoint(reach.least, reach.most), deviation};
}

} // namespace cairn
