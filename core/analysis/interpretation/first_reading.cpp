#include "core/analysis/interpretation/first_reading.h"

#include "core/analysis/interpretation/layouts.h"
#include "core/analysis/interpretation/scalings.h"
#include "core/base/lists.h"
#include "core/data/labels.h"
#include "core/data/target.h"
#include "core/matching/layer_groups.h"
#include "core/network/differences.h"

namespace cairn {
namespace {

Choice asGiven() {
    return {"as set"};
}

/// `reading` with the user's order of the classes; or with each of the file's that names them all, and then sorted.
std::vector<Reading> classOrders(Reading reading, const std::vector<std::string>& given, const Dataset& data,
                                 const FileHints& hints, std::int64_t outputs) {
    const std::vector<std::string>& classes = data.preprocessing.classes;
    std::vector<Reading> readings;
    const auto add = [&](const std::vector<std::string>& order, bool isStated) {
        reading.data.classes = order.empty() ? order : orderedClasses(classes, order);
        reading.choices.of(Aspect::Outputs) = {order.empty() ? "in sorted order" : listed(reading.data.classes, 12),
                                               isStated};
        readings.push_back(reading);
    };
    for (const auto& stated : hints.classes) {
        try {
            if (given.empty())
                add(stated.items, true);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the list is about something else.
        }
    }
    add(given, false);
    // Whole numbers may be the positions themselves, in a head that has more outputs than the data has classes.
    const std::vector<std::string> positions =
        mapped(rowsInOrder(outputs), [](std::int64_t at) { return std::to_string(at); });
    if (given.empty() && positions.size() > classes.size() &&
        std::ranges::count(positionsAmong(positions, classes, false), -1) == 0)
        add(positions, false);
    return readings;
}

std::vector<Reading> layoutsAllowed(const Reading& reading, const Dataset& data, const FileHints& hints) {
    const DataSpec& spec = reading.data;
    if (data.preprocessing.kind() == DataKind::Arrays)
        return spec.image.raw ? std::vector{reading} : commonLayouts(reading, data, hints);
    if (!spec.columns.empty() || !spec.codes.empty())
        return {reading};
    std::vector<Reading> layouts = commonLayouts(reading, data, hints);
    std::erase_if(layouts, [&](const Reading& layout) {
        return (spec.image.size && spec.image.size != layout.data.image.size) ||
               (spec.image.channels && spec.image.channels != layout.data.image.channels) ||
               (spec.mean.size() > 1 && std::ssize(spec.mean) != layout.input[0]);
    });
    return layouts;
}

/// Whether all keys fit, and how many do. Nothing does in a network that cannot take the data.
std::pair<bool, std::int64_t> fitOf(const WeightFile& file, const Reading& reading, const Experiment& experiment,
                                    const Dataset& data, const LoadOptions& options) {
    try {
        const auto& classes = reading.data.classes.empty() ? data.preprocessing.classes : reading.data.classes;
        const Network network = makeObjective(reading.network, experiment.recipe.loss,
                                              reading.inputsFor(data.preprocessing), std::ssize(classes))
                                    .network;
        const WeightFile repaired =
            options.repair ? withKeyRepairs(file, proposeRepairs(file.tensors(), network)) : file;
        const MatchReport report = matchKeys(repaired.tensors(), network, repaired.metadata());
        return {report.matches(), report.loadable()};
    } catch (const Error&) {
        return {false, -1};
    }
}

void chooseScalings(FirstReading& first, const Dataset& data, const FileHints& hints) {
    Reading& reading = first.reading;
    DataSpec& spec = reading.data;
    const bool isSet = spec.standardise && data.preprocessing.kind() != DataKind::Images;
    const Choice asScaleSays{spec.standardise == true ? "standardised" : "none"};
    if (data.preprocessing.classes.empty()) {
        const bool hasNumbers = spec.targetMean || spec.targetDeviation;
        first.isGiven.of(Aspect::Outputs) = isSet || hasNumbers;
        const auto [scaling, choice] =
            isSet || hasNumbers
                ? std::pair(data.preprocessing.targetScaling,
                            hasNumbers ? asGiven()
                                       : Choice{spec.standardise == true ? "standardised" : "in its own units"})
                : commonTargetScalings(data, hints)[0];
        std::tie(spec.targetMean, spec.targetDeviation) = std::pair(scaling.mean, scaling.deviation);
        reading.choices.of(Aspect::Outputs) = choice;
    }
    const bool hasNumbers = !spec.mean.empty() || !spec.deviation.empty();
    const bool hasFloats = std::ranges::count(data.preprocessing.inputs(), DType::Float32, &FieldType::dtype) > 0;
    first.isGiven.of(Aspect::Scaling) = isSet || hasNumbers || !hasFloats;
    if (isSet || hasNumbers)
        reading.choices.of(Aspect::Scaling) = hasNumbers ? asGiven() : asScaleSays;
    else
        reading = commonInputScalings(reading, data, hints)[0];
    // One number may be about anything, but a list as long as the inputs is about them.
    first.isGiven.of(Aspect::Scaling) |= reading.choices.of(Aspect::Scaling).isStated && spec.mean.size() > 1;
}

} // namespace

std::int64_t outputsOf(const WeightFile& file) {
    constexpr std::int64_t mostOutputs = 100'000;
    const std::vector<LayerGroup> layers = likelyOrders(groupByLayer(file.tensors()))[0];
    const auto last =
        std::find_if(layers.rbegin(), layers.rend(), [](auto& layer) { return layer.shapeOf("weight").size() > 1; });
    return last == layers.rend() ? 0 : std::min(last->shapeOf("weight")[0], mostOutputs);
}

FirstReading firstReading(const WeightFile& file, const Experiment& experiment, const Dataset& data,
                          const FileHints& hints, const InterpretOptions& options) {
    const std::optional<std::string> stored = file.storedNetwork();
    const bool asksForProposal = experiment.network == proposedNetwork;
    FirstReading first{.load = options.load};
    first.load.repair |= options.mayChangeNetwork;
    Reading start{experiment.network, data.spec, data.preprocessing.inputShape()};
    start.choices.of(Aspect::Layout) = asGiven();
    const std::int64_t outputs = outputsOf(file);
    std::vector<Reading> readings;
    const std::vector<Reading> layouts = layoutsAllowed(start, data, hints);
    for (const Reading& layout : layouts) {
        if (data.preprocessing.classes.empty() && experiment.data.classes.empty())
            readings.push_back(layout);
        else
            extend(readings, classOrders(layout, experiment.data.classes, data, hints, outputs));
    }

    std::pair<bool, std::int64_t> bestFit{false, -2};
    const auto consider = [&](const std::string& network, bool isGiven) {
        for (auto reading = readings.begin(); reading != readings.end() && !bestFit.first; ++reading) {
            reading->network = network;
            const auto fit = fitOf(file, *reading, experiment, data, first.load);
            // Another network than the one that was named takes its place only by fitting.
            if (fit > bestFit && (fit.first || bestFit.second == -2 || network == first.reading.network)) {
                bestFit = fit;
                first.reading = *reading;
                first.isGiven.of(Aspect::Network) = isGiven;
            }
        }
    };
    if (stored && (asksForProposal || options.mayChangeNetwork))
        consider(*stored, true);
    if (!asksForProposal)
        consider(experiment.network, true);
    try {
        if (!stored && !bestFit.first && (asksForProposal || options.mayChangeNetwork))
            consider(proposeNetwork(file, start.input).text, false);
    } catch (const Error&) {
        if (asksForProposal)
            throw;
    }

    Reading& reading = first.reading;
    reading.choices.of(Aspect::Network).isStated =
        stored && computesDifferently(Network(*stored), Network(reading.network)).empty();
    first.takesData =
        bestFit.second >= 0 || !matchKeys(file.tensors(), Network(reading.network), file.metadata()).matches();
    const DataSpec& spec = experiment.data;
    first.isGiven.of(Aspect::Layout) = data.preprocessing.kind() == DataKind::Arrays
                                           ? layouts.size() == 1
                                           : !spec.columns.empty() || !spec.codes.empty() || spec.image.size;
    first.isGiven.of(Aspect::Outputs) = !reading.data.classes.empty();
    chooseScalings(first, data, hints);
    return first;
}

} // namespace cairn
