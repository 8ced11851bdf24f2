#include "core/analysis/interpretation/evidence.h"

#include "core/analysis/interpretation/row_errors.h"
#include "core/analysis/scoring/linear_model.h"
#include "core/base/lists.h"
#include "core/data/encoding.h"
#include "core/data/target.h"
#include "core/train/inference.h"

#include <cmath>

namespace cairn {
namespace {

/// Scores outputs on as many validation rows as take a moment.
class Scales {
public:
    Scales(const Objective& objective, const Dataset& data)
        : m_data(data),
          m_affordable(std::clamp(
              1e10 / (objective.network.multiplicationsPerRow() + 5000.0 * static_cast<double>(objective.loss.classes)),
              200.0, 2e4)),
          m_rows(someRows(data.selectionOf(Split::Validation), m_affordable)),
          m_samples(encode(m_rows)),
          m_yardstick(data, targetValues(m_rows, data.spec.target, data.preprocessing.classes, true)) {}

    const Samples& samples() const { return m_samples; }
    const Yardstick& yardstick() const { return m_yardstick; }
    /// For a linear model to be fitted on. With `forNetwork`, no more than the network can take in a moment.
    Samples fitRows(bool forNetwork) const {
        return encode(someRows(m_data.selectionOf(Split::Fit), forNetwork ? std::min(m_affordable / 2, 3000.0) : 3000));
    }

    RowErrors errorsOf(const Loss& loss, const RowValues& values) const {
        const std::vector<float> outputs = values.all();
        if (loss.classes > 0)
            return m_yardstick.ofProbabilities(loss.probabilities(outputs), rowsInOrder(loss.classes));
        return m_yardstick.ofNumbers(
            mapped(outputs, [&](float output) { return m_data.preprocessing.targetScaling.undo(output); }));
    }

    RowErrors errorsOfLinear(const Samples& fit, const Samples& scored, const Progress& progress) const {
        const std::int64_t classes = std::ssize(m_data.preprocessing.classes);
        return errorsOf({.kind = classes == 2 ? Loss::Kind::BinaryCrossEntropyWithLogits : Loss::Kind::CrossEntropy,
                         .classes = classes},
                        predictLinearly(fit, scored, classes, {progress.stop}).outputs);
    }

    /// Of a straight line from a network's output to the logarithm of the target. Empty if that has none.
    std::optional<RowErrors> errorsOfLogarithm(Samples fit, const Samples& scored, const Progress& progress) const {
        fit.setTargets(mapped(fit.targets(), [&](float target) {
            return static_cast<float>(std::log1p(m_data.preprocessing.targetScaling.undo(target)));
        }));
        if (!m_data.preprocessing.classes.empty() ||
            !std::ranges::all_of(fit.targets(), [](float log) { return log > -1e-3; }))
            return std::nullopt;
        return m_yardstick.ofNumbers(mapped(predictLinearly(fit, scored, 0, {progress.stop}).outputs.all(),
                                            [](double log) { return std::expm1(log); }));
    }

    EvidenceRow row(std::string what, const RowErrors& errors, double loss = notMeasured) const {
        Score score = scoreFrom(errors.score, m_data);
        score.loss = loss;
        return {std::move(what), formatCount(m_samples.rows) + " validation", score};
    }

private:
    Samples encode(const Selection& rows) const {
        std::vector<std::string> ignored;
        return encodeRows(rows, m_data.preprocessing, m_data.spec.target, ignored);
    }

    const Dataset& m_data;
    double m_affordable;
    Selection m_rows;
    Samples m_samples;
    Yardstick m_yardstick;
};

/// The same rows, with a network's outputs as their inputs.
Samples asInputs(const Samples& samples, const Inference& inference) {
    return {samples.rows, {{"x", {inference.outputs.width()}, Bytes::own(inference.outputs.all())}}, samples.target};
}

enum class Record { Silent, Confirms, Contradicts };

/// The file's scores come from other rows, so they need only be near.
Record compareWithRecord(const Score& here, std::int64_t rows, const FileHints& hints) {
    if (hints.accuracy && !std::isnan(here.accuracy)) {
        const double missed = 1 - *hints.accuracy;
        const double slack =
            0.15 * missed + 0.005 + 3 * std::sqrt(*hints.accuracy * missed / static_cast<double>(rows));
        const double shortfall = *hints.accuracy - here.accuracy;
        return shortfall > 2 * slack                         ? Record::Contradicts
               : std::abs(shortfall) < std::min(slack, 0.05) ? Record::Confirms
                                                             : Record::Silent;
    }
    if (hints.loss && here.loss > 1.5 * *hints.loss)
        return Record::Contradicts;
    return hints.loss && std::abs(here.loss / *hints.loss - 1) < 0.05 ? Record::Confirms : Record::Silent;
}

} // namespace

Evidence weighLoad(const Objective& objective, const StateDict& weights, const Dataset& data, const FileHints& hints,
                   Provenance provenance, std::int64_t seed, const Progress& progress) {
    const Scales scales(objective, data);
    const Yardstick& yardstick = scales.yardstick();
    const auto run = [&](const StateDict& state, const Samples& samples) {
        return infer(objective, state, samples, 0, {progress.stop});
    };
    const Inference loaded = run(weights, scales.samples());
    const Inference untrained = run(initialWeights(objective.network, seed), scales.samples());
    const RowErrors errors = scales.errorsOf(objective.loss, loaded.outputs);
    Evidence evidence{
        {scales.row("This load", errors, loaded.score.loss),
         scales.row("Untrained", scales.errorsOf(objective.loss, untrained.outputs), untrained.score.loss),
         scales.row("A constant", yardstick.constant())}};
    evidence.skill = yardstick.skillOf(errors);
    const Score here = evidence.loaded();
    if (hints.loss || hints.accuracy)
        evidence.rows.push_back(
            {"The file's record", "its own", {hints.loss.value_or(notMeasured), hints.accuracy.value_or(notMeasured)}});
    const bool beatsUntrained = here.loss < untrained.score.loss || here.accuracy > untrained.score.accuracy + 0.1;
    if (provenance == Provenance::Recorded) {
        evidence.fault = beatsUntrained ? "" : "Loaded, the network does no better than untrained on this data.";
        return evidence;
    }
    constexpr std::string_view causes =
        " It may be barely trained, or be for other data. Or it is misread: keys do not "
        "show skip connections, strides, padding or how the inputs were prepared.";
    // Training leaves little for a linear layer on top to gain, unless the network now computes something else.
    const Samples fitRows = scales.fitRows(true);
    const Samples fitOutputs = asInputs(fitRows, run(weights, fitRows));
    const Samples outputs = asInputs(scales.samples(), loaded);
    const RowErrors topped = scales.errorsOfLinear(fitOutputs, outputs, progress);
    if (const auto logged = scales.errorsOfLogarithm(fitOutputs, outputs, progress);
        logged && yardstick.skillOf(*logged) > 0.25 && yardstick.isBetter(*logged, topped, 0.15) &&
        yardstick.isBetter(*logged, errors, 0.15)) {
        evidence.rows.push_back(scales.row("Its output as a logarithm", *logged));
        evidence.fault = "Its output fits the logarithm of the target far better than the target. Make that logarithm "
                         "a column, and predict it.";
        evidence.needsOtherTarget = true;
        return evidence;
    }
    if (!(evidence.skill > 0.01)) {
        evidence.fault = concat("Loaded, the network does no better than a constant.", causes);
        return evidence;
    }

    // Of ids, a linear model can tell no more than a constant does.
    RowErrors linear = yardstick.constant();
    if (suitsLinearModel(scales.samples())) {
        linear = scales.errorsOfLinear(scales.fitRows(false), scales.samples(), progress);
        evidence.rows.push_back(scales.row("A linear model of the inputs", linear));
    }
    evidence.rows.push_back(scales.row("A linear model of its outputs", topped));

    const Record record = compareWithRecord(here, scales.samples().rows, hints);
    const auto isFarBelow = [&](const RowErrors& other) {
        return yardstick.isBetter(other, errors, 0, 2) && evidence.skill < 0.75 * yardstick.skillOf(other);
    };
    if (record == Record::Contradicts)
        evidence.fault = "It scores far worse here than the file records. Check the network and the data.";
    else if (!yardstick.beatsConstant(errors))
        evidence.doubt = "These rows cannot tell it from a constant.";
    else if (record == Record::Confirms)
        return evidence;
    else if (isFarBelow(linear) || isFarBelow(topped))
        evidence.fault = concat("A linear model does far better.", causes);
    else if (yardstick.isBetter(topped, errors, 0.25, 2))
        evidence.doubt =
            "A linear model of its outputs does better, as it would if the network were misread or not fully trained.";
    else if (yardstick.isBetter(linear, errors, 0.1, 2))
        evidence.doubt = "A linear model does better, as it would if the network were misread or not fully trained.";
    else if (provenance == Provenance::Guessed && !yardstick.isBetter(errors, linear, 0.1, 2) && evidence.skill < 0.9)
        evidence.doubt = "It does no better than a linear model, which is too little to vouch for a guessed network.";
    return evidence;
}

std::vector<std::vector<std::string>> Evidence::table() const {
    const bool hasClasses = !std::isnan(loaded().accuracy);
    const auto shown = [](double number) { return std::isnan(number) ? "" : formatScore(number); };
    std::vector<std::vector<std::string>> cells{{hasClasses ? "Accuracy" : "Mean error", "Loss", "Rows", "Of"}};
    for (const auto& [what, where, score] : rows)
        cells.push_back({std::isnan(score.accuracy) ? shown(score.mae) : formatPercent(score.accuracy),
                         shown(score.loss), where, what});
    return cells;
}

Score scoreFrom(double accuracyOrError, const Dataset& data) {
    return data.preprocessing.classes.empty() ? Score{.mae = accuracyOrError} : Score{.accuracy = accuracyOrError};
}

std::string describeScore(const Score& score) {
    return std::isnan(score.accuracy) ? "a mean error of " + formatScore(score.mae)
                                      : "an accuracy of " + formatPercent(score.accuracy);
}

} // namespace cairn
