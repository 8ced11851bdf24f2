#include "core/analysis/interpretation/scalings.h"

#include "core/base/lists.h"
#include "core/data/fitting.h"
#include "core/data/labels.h"
#include "core/data/spread.h"
#include "core/data/target.h"

#include <cmath>

namespace cairn {
namespace {

using Scalings = std::vector<Scaling>;

Choice statedAt(const std::string& path) {
    return {"as " + inQuotes(path) + " gives it", true};
}

Scaling toUnitRange(const Bounds& bounds) {
    return {bounds.least, bounds.width() > 0 ? bounds.width() : 1};
}

/// Whether the fit rows may differ from the others by more than chance.
bool isUnevenlySplit(const Dataset& data) {
    return !data.spec.splitBy.column.empty();
}

/// Gathers readings that differ in their scaling, each once.
class ScalingList {
public:
    explicit ScalingList(Reading reading) : m_reading(std::move(reading)) {}

    /// With `standardise`, that setting alone gives these scalings.
    void add(const Scalings& scalings, Choice choice, std::optional<bool> standardise = std::nullopt) {
        if (std::ranges::count(m_known, scalings) > 0)
            return;
        m_known.push_back(scalings);
        Reading& reading = readings.emplace_back(m_reading);
        reading.data.standardise = standardise;
        reading.data.mean = mapped(standardise ? Scalings() : scalings, &Scaling::mean);
        reading.data.deviation = mapped(standardise ? Scalings() : scalings, &Scaling::deviation);
        reading.choices.of(Aspect::Scaling) = std::move(choice);
    }

    std::vector<Reading> readings;

private:
    Reading m_reading;
    std::vector<Scalings> m_known;
};

/// The mean and the deviation of each channel, over some of the fit images.
Scalings channelSpreads(const Selection& fit) {
    const ImageSet& images = *fit.part.images;
    const std::int64_t area = images.shape[1] * images.shape[2];
    const std::size_t step = 1 + fit.rows.size() * area / 200'000;
    return mapped(rowsInOrder(images.shape[0]), [&](std::int64_t channel) {
        Column levels;
        for (std::size_t i = 0; i < fit.rows.size(); i += step)
            for (const std::byte level :
                 std::span(images.pixels.data() + (fit.rows[i] * images.shape[0] + channel) * area, area))
                levels.numbers.push_back(static_cast<double>(level) / 255);
        return spreadOf(levels, rowsInOrder(std::ssize(levels.numbers))).scaling;
    });
}

/// For levels of light from 0 to 1.
void addPixelScalings(ScalingList& list, std::int64_t channels, const FileHints& hints) {
    for (auto [path, scalings] : hints.scalings) {
        if (scalings[0].deviation > 2)
            scalings =
                mapped(scalings, [](const Scaling& one) { return Scaling{one.mean / 255, one.deviation / 255}; });
        if (scalings.size() == 1 || std::ssize(scalings) == channels)
            list.add(scalings, statedAt(path));
    }
    list.add({{0, 1}}, {"x/255 alone"});
    list.add({{0.5, 0.5}}, {"mean and std 0.5"});
    if (channels == 1) {
        list.add({{0.1307, 0.3081}}, {"MNIST's mean and std"});
        list.add({{0.286, 0.353}}, {"Fashion-MNIST's mean and std"});
    } else if (channels == 3) {
        list.add({{0.485, 0.229}, {0.456, 0.224}, {0.406, 0.225}}, {"ImageNet's mean and std"});
        list.add({{0.4914, 0.247}, {0.4822, 0.2435}, {0.4465, 0.2616}}, {"CIFAR-10's mean and std"});
    }
}

std::vector<Reading> imageScalings(const Reading& reading, const Dataset& data, const FileHints& hints) {
    ScalingList list(reading);
    addPixelScalings(list, reading.input[0], hints);
    if (reading.input[0] == data.preprocessing.imageShape[0])
        list.add(channelSpreads(data.selectionOf(Split::Fit)), {"the fit images' mean and std"});
    list.add({{0.5, 1}}, {"mean 0.5 and std 1"});
    list.add({{0, 1 / 255.0}}, {"raw bytes"});
    return list.readings;
}

/// What scikit-learn's StandardScaler makes of the inputs of a category's levels.
Scalings levelSpreads(const InputColumn& input, const Selection& fit) {
    const Column& column = inputColumnIn(fit.part, input);
    const std::vector<std::int64_t> positions = positionsAmong(input.levels, column.labels, true);
    std::vector<double> shares(input.width());
    for (const std::int64_t row : fit.rows)
        if (const std::int32_t code = column.codes[row];
            code >= 0 && positions[code] >= 0 && positions[code] < input.width())
            shares[positions[code]] += 1.0 / static_cast<double>(fit.rows.size());
    return mapped(shares, [](double share) {
        const double variance = share * (1 - share);
        return Scaling{share, variance > 1e-12 ? std::sqrt(variance) : 1};
    });
}

std::vector<Reading> tableScalings(const Reading& reading, const Dataset& data, const FileHints& hints) {
    Reading standard = reading;
    standard.data.standardise = true;
    standard.data.mean = standard.data.deviation = {};
    const std::vector<InputColumn> columns = preprocessingOf(standard, data, data.selectionOf(Split::Fit)).columns;
    // Another author's fit rows were not these, so the whole table tells best what they saw.
    const Selection all = allRows(data.selectionOf(Split::Fit).part);
    std::map<std::string, Spread> spreads;
    for (const InputColumn& input : columns)
        if (!input.isOneHot())
            spreads[input.name] = input.coded ? Spread{input.scaling, {0, static_cast<double>(input.levels.size()) - 1}}
                                              : spreadOf(inputColumnIn(all.part, input), all.rows);
    const auto standardised = [&](const InputColumn& input) { return spreads[input.name].scaling; };
    // `scale` is asked about each input that is a number or a code.
    const auto forEachInput = [&](const std::function<Scaling(const InputColumn&)>& scale, bool levelsToo = false) {
        Scalings scalings;
        for (const InputColumn& input : columns)
            extend(scalings, !input.isOneHot() ? Scalings(input.width(), scale(input))
                             : levelsToo       ? levelSpreads(input, all)
                                               : Scalings(input.width()));
        return scalings;
    };
    ScalingList list(reading);
    for (const auto& [path, scalings] : hints.scalings) {
        auto next = scalings.begin();
        if (std::ssize(scalings) == reading.input[0])
            list.add(scalings, statedAt(path));
        else if (std::ssize(scalings) == std::ranges::count(columns, ColumnKind::Number, &InputColumn::kind))
            list.add(forEachInput([&](auto& input) { return input.kind == ColumnKind::Number ? *next++ : Scaling(); }),
                     statedAt(path));
    }
    list.add(Scalings(reading.input[0]), {"none"}, false);
    list.add(forEachInput(&InputColumn::scaling), {"each number standardised"}, true);
    if (isUnevenlySplit(data))
        list.add(forEachInput(standardised), {"each number standardised over all the rows"});
    if (std::ranges::any_of(columns, &InputColumn::isOneHot))
        list.add(forEachInput(standardised, true), {"each input standardised, categories too"});
    if (std::ranges::any_of(columns, &InputColumn::coded))
        list.add(forEachInput([&](auto& input) { return input.coded ? Scaling() : standardised(input); }),
                 {"each number standardised, but no code"});
    list.add(forEachInput([&](auto& input) { return toUnitRange(spreads[input.name].bounds); }),
             {"each number brought between 0 and 1"});
    return list.readings;
}

/// The array's own values come first, unless they are pixels. data.mean and data.std can serve only one input.
std::vector<Reading> arrayScalings(const Reading& reading, const Dataset& data, const FileHints& hints) {
    std::vector<InputArray> floats = data.preprocessing.arrays;
    std::erase_if(floats, std::not_fn(&InputArray::isFloat));
    ScalingList list(reading);
    // This setting alone says what the scalings are, so no list of them is known.
    const auto addStandardised = [&] { list.add({}, {"standardised"}, true); };
    if (floats.size() != 1) {
        // Without scaling, images also keep their stored shape.
        const auto isMoved = [](const InputArray& input) { return input.field.rowShape != input.storedShape; };
        if (reading.data.image.raw || std::ranges::none_of(floats, isMoved))
            list.add({{0, 1}}, {"none"}, false);
        if (!floats.empty())
            addStandardised();
        return list.readings;
    }
    const InputArray& input = floats[0];
    const std::int64_t features = std::ssize(input.seen);
    if (input.isPixels) {
        addPixelScalings(list, features, hints);
        addStandardised();
        list.add({{0, 1 / 255.0}}, {"raw bytes"});
        return list.readings;
    }
    for (const auto& [path, scalings] : hints.scalings)
        if (std::ssize(scalings) == features || (scalings.size() == 1 && input.storedShape.size() > 1))
            list.add(scalings, statedAt(path));
    list.add({{0, 1}}, {"none"}, false);
    addStandardised();
    list.add(mapped(input.seen, toUnitRange), {"brought between 0 and 1"});
    if (const Bounds seen = input.seenAtAll(); Bounds{0, 1}.holds(seen))
        addPixelScalings(list, input.storedShape.size() == 3 ? features : 1, {});
    else if (Bounds{0, 255}.holds(seen))
        list.add({{0, 255}}, {"x/255"});
    return list.readings;
}

} // namespace

std::vector<Reading> commonInputScalings(const Reading& reading, const Dataset& data, const FileHints& hints) {
    if (data.preprocessing.kind() == DataKind::Arrays)
        return arrayScalings(reading, data, hints);
    return reading.input.size() == 1 ? tableScalings(reading, data, hints) : imageScalings(reading, data, hints);
}

std::vector<std::pair<Scaling, Choice>> commonTargetScalings(const Dataset& data, const FileHints& hints) {
    const Selection& fit = data.selectionOf(Split::Fit);
    const Column& target = requireColumn(fit.part, data.spec.target, "data.target");
    const Spread spread = spreadOf(target, fit.rows);
    const Spread whole = spreadOf(target, allRows(fit.part).rows);
    std::vector<std::pair<Scaling, Choice>> scalings;
    for (const auto& [path, stated] : hints.scalings)
        if (stated.size() == 1)
            scalings.emplace_back(stated[0], statedAt(path));
    extend(scalings,
           {{{}, {"in its own units"}},
            {spread.scaling, {"standardised"}},
            {whole.scaling, {"standardised over all the rows"}},
            {toUnitRange(whole.bounds), {"brought between 0 and 1"}},
            {scalingWithin(data.spec.reach, spread.bounds, spread.scaling), {"within the last layer's range"}}});
    const double largest = std::max(-spread.bounds.least, spread.bounds.most);
    for (std::int64_t unit = 10; static_cast<double>(unit) < 10 * largest && unit <= 1'000'000'000; unit *= 10)
        scalings.push_back({{0, static_cast<double>(unit)}, {"in units of " + formatCount(unit)}});
    return scalings;
}

Preprocessing preprocessingOf(const Reading& reading, const Dataset& data, const Selection& rows) {
    DataSpec spec = reading.data;
    spec.ignore.push_back(data.splitChoice.idColumn);
    std::vector<std::string> ignored;
    return fitPreprocessing(rows, spec, spec.classes.empty() ? data.preprocessing.classes : spec.classes, ignored);
}

} // namespace cairn
