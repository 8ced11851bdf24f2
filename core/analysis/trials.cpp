#include "core/analysis/trials.h"

#include "core/data/encoding.h"
#include "core/train/evaluator.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::array activations{"ReLU", "Tanh", "Sigmoid", "GELU", "LeakyReLU", "ELU", "SiLU", "Identity"};
// Near relatives, such as ReLU and GELU, land within this of one another whichever was trained.
constexpr double clearlyBetter = 0.9;
constexpr double multiplicationsPerTrial = 2e9;

struct ImageScaling {
    std::string name;
    std::vector<double> mean;
    std::vector<double> deviation;
};

std::vector<ImageScaling> commonScalings(std::int64_t channels) {
    std::vector<ImageScaling> scalings{
        {"x/255 alone", {0}, {1}}, {"mean and std 0.5", {0.5}, {0.5}}, {"raw bytes", {0}, {1 / 255.0}}};
    if (channels == 1)
        scalings.insert(scalings.end(), {{"MNIST's mean and std", {0.1307}, {0.3081}},
                                         {"Fashion-MNIST's mean and std", {0.286}, {0.353}}});
    else
        scalings.insert(scalings.end(),
                        {{"ImageNet's mean and std", {0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}},
                         {"CIFAR-10's mean and std", {0.4914, 0.4822, 0.4465}, {0.247, 0.2435, 0.2616}}});
    return scalings;
}

Samples rescaled(Samples samples, const ImageScaling& scaling) {
    std::vector<Scaling> channels;
    for (std::size_t channel = 0; std::ssize(channels) < samples.rowShape[0];
         channel = (channel + 1) % scaling.mean.size())
        channels.push_back({scaling.mean[channel], scaling.deviation[channel]});
    samples.pixelLevels = pixelLevels(channels);
    return samples;
}

/// As many validation rows as can be scored in a moment, spread evenly, since images lie sorted by class.
Samples trialRows(const Dataset& data, const Network& network) {
    const Selection& all = data.selectionOf(Split::Validation);
    const auto most =
        static_cast<std::size_t>(std::clamp(multiplicationsPerTrial / network.multiplicationsPerRow(), 200.0, 1e5));
    if (all.rows.size() <= most)
        return data.of(Split::Validation);
    Selection some{all.part};
    for (std::size_t i = 0; i < most; ++i)
        some.rows.push_back(all.rows[i * all.rows.size() / most]);
    std::vector<std::string> ignored;
    return encodeRows(some, data.preprocessing, data.spec.target, ignored);
}

/// The network with every hidden activation replaced. Empty if that changes nothing.
std::optional<Objective> withActivation(const Objective& objective, std::string_view activation) {
    std::vector<Call> calls = objective.network.calls();
    auto layer = objective.network.layers().begin();
    forEachCall(calls, [&](Call& call) {
        const bool isHidden = *layer++ != &objective.network.lastLayer();
        if (isHidden && std::ranges::find(activations, call.name) != activations.end())
            call = {call.keyword, call.label, std::string(activation)};
    });
    const std::string text = formatCalls(calls);
    if (text == objective.network.text())
        return std::nullopt;
    return Objective{Network(text, objective.network.input()), objective.loss};
}

bool beats(const Score& rival, const Score& holder) {
    if (rival.loss < clearlyBetter * holder.loss)
        return !(rival.accuracy < holder.accuracy - 0.005);
    return std::isfinite(rival.loss) && !std::isfinite(holder.loss);
}

void tryAlternatives(const Objective& objective, const StateDict& state, Samples rows, bool networkIsKnown,
                     LoadReport& report, const Progress& progress) {
    Score best = *report.loaded;
    BetterFit better;
    std::vector<std::string> changes;
    if (!rows.pixelLevels.empty()) {
        std::vector<std::string> results;
        const Samples given = rows;
        for (const ImageScaling& scaling : commonScalings(rows.rowShape[0])) {
            const Score score = judge(objective, state, rescaled(given, scaling), 0, {progress.stop}).score;
            results.push_back(concat(scaling.name, ' ', formatPercent(score.accuracy)));
            if (beats(score, *report.loaded) && !(score.loss >= best.loss)) {
                best = score;
                better = {.mean = scaling.mean, .deviation = scaling.deviation};
                rows = rescaled(given, scaling);
                changes = {"scaling the images by " + scaling.name};
            }
        }
        report.notes.push_back(concat("Accuracy under the common input scalings: ", joined(results, "; "), '.'));
    }
    const Score beforeActivations = best;
    std::string_view bestActivation;
    for (const std::string_view activation : activations) {
        const std::optional<Objective> rival = networkIsKnown ? std::nullopt : withActivation(objective, activation);
        if (!rival)
            continue;
        const Score score = judge(*rival, state, rows, 0, {progress.stop}).score;
        // The commoner activation comes first, and gives way only to one that is more than a hair better.
        if (beats(score, beforeActivations) && (bestActivation.empty() || score.loss < 0.98 * best.loss)) {
            best = score;
            better.network = rival->network.text();
            bestActivation = activation;
        }
    }
    if (!bestActivation.empty())
        changes.push_back(concat(bestActivation, " as the activation"));
    if (changes.empty()) {
        if (!networkIsKnown)
            report.notes.emplace_back("No other activation fits clearly better. Close relatives, such as ReLU and "
                                      "LeakyReLU, cannot be told apart this way.");
        return;
    }
    report.warnings.push_back(concat("The file fits better with ", listed(changes), ": ", describeScore(best),
                                     " against ", describeScore(*report.loaded), '.'));
    better.description = concat("Switch to ", listed(changes), '.');
    if (!report.better)
        report.better = std::move(better);
}

} // namespace

void runTrials(const WeightFile& file, const Objective& objective, const Dataset& data, std::int64_t seed,
               LoadReport& report, const Progress& progress) {
    const Samples rows = trialRows(data, objective.network);
    const LoadedWeights weights = loadInto(file, objective.network, seed, {.partial = true});
    const Score loaded = *(report.loaded = judge(objective, weights.state, rows, 0, progress).score);
    report.untrained = judge(objective, initialWeights(objective.network, seed), rows, 0, {progress.stop}).score;
    const std::optional<double> stored = file.storedLoss();
    report.notes.push_back(concat(
        "On ", counted(rows.rows, "validation row"), ", ", weights.untouched.empty() ? "the load" : "a partial load",
        " scores ", describeScore(loaded), ", and the untrained network ", describeScore(*report.untrained),
        stored ? ". The file records a loss of " + formatScore(*stored) : "", '.'));
    if (!weights.untouched.empty()) {
        report.notes.push_back(concat("A partial load leaves at random values: ", listed(weights.untouched), '.'));
        return;
    }
    if (!file.own)
        tryAlternatives(objective, weights.state, rows, file.storedNetwork().has_value(), report, progress);
    if (!report.warnings.empty())
        return;
    if (!(loaded.loss < report.untrained->loss) && !(loaded.accuracy > report.untrained->accuracy + 0.1))
        report.warnings.emplace_back("Loaded, the network does no better than untrained. It may lack what keys do not "
                                     "show, such as skip connections, strides or padding. Or the file is for other "
                                     "data, another scaling or another order of columns or classes.");
    else if (stored && !file.own && loaded.loss > 1.5 * *stored)
        report.warnings.push_back(concat("The loss here, ", formatScore(loaded.loss), ", is far above the ",
                                         formatScore(*stored), " that the file records. Check the network and data."));
}

std::string describeScore(const Score& score) {
    return concat("loss ", formatScore(score.loss),
                  std::isnan(score.accuracy) ? "" : ", accuracy " + formatPercent(score.accuracy));
}

} // namespace cairn
