#include "core/analysis/scoring/baselines.h"

#include "core/analysis/scoring/linear_model.h"
#include "core/base/lists.h"
#include "core/train/engine_library.h"

#include <algorithm>

namespace cairn {
namespace {

/// `outputs` are scaled numbers or logits.
Evaluation evaluateOutputs(const LoadedModel& model, Split split, RowValues outputs) {
    const Loss loss = model.objective.loss.onLogits();
    const Samples& samples = model.data->of(split);
    if (RowValues::canHold(samples, outputs.width()))
        outputs = {outputs.width(), outputs.all()};
    return evaluationOf(*model.data, split, loss, engine().scoreOutputs(loss, std::move(outputs), samples));
}

Evaluation evaluateConstant(const LoadedModel& model, Split split, const std::vector<double>& outputs) {
    const auto repeat = [each = std::vector<float>(outputs.begin(), outputs.end()),
                         rows = model.data->of(split).rows](const RowValues::Take& take) {
        for (std::int64_t row = 0; row < rows; ++row)
            take(each);
    };
    return evaluateOutputs(model, split, {std::ssize(outputs), repeat});
}

/// The linear model's logits as the loss wants them. Of two classes, it has one only for the second.
std::vector<float> fittedToLoss(const Loss& loss, std::span<const float> linear) {
    std::vector<float> logits;
    for (std::size_t i = 0; i < linear.size(); ++i) {
        if (loss.classes == 2 && !loss.isBinary())
            logits.push_back(0);
        logits.push_back(linear[i]);
        // Class weights multiply the odds that the loss rewards.
        if (!loss.weights.empty())
            logits.back() += static_cast<float>(
                std::log(loss.weights[loss.classes == 2 ? 1 : i % loss.weights.size()] / loss.weights[0]));
    }
    return logits;
}

Baseline constantNumber(const LoadedModel& model, Split split, const Resampling& resampling) {
    const std::vector<double> targets = model.data->targetsOf(Split::Fit);
    const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / static_cast<double>(targets.size());
    const double median = medianTarget(*model.data);
    const auto scoresOf = [&](double constant) {
        Evaluation evaluation = evaluateConstant(model, split, {model.preprocessing.targetScaling.apply(constant)});
        std::ranges::fill(evaluation.predicted, constant);
        return estimateScores(evaluation, resampling);
    };
    Scores scores = scoresOf(mean);
    const Scores ofMedian = scoresOf(median);
    scores[ScoreKind::Mae] = ofMedian.at(ScoreKind::Mae);
    if (model.objective.loss.kind == Loss::Kind::AbsoluteError)
        scores[ScoreKind::Loss] = ofMedian.at(ScoreKind::Loss);
    return {"constant",
            concat("the fit rows' median, ", formatOutcome(median, model.preprocessing), ", for MAE; and their mean, ",
                   formatOutcome(mean, model.preprocessing), ", for RMSE and R²"),
            std::move(scores)};
}

Baseline constantClass(const LoadedModel& model, Split split, const Resampling& resampling) {
    const Loss& loss = model.objective.loss;
    const std::vector<std::int64_t> counts = model.data->rowsOfClasses(Split::Fit);
    const auto logitsFor = [&](const std::vector<double>& weights) {
        std::vector<double> logits = mapped(rowsInOrder(loss.classes), [&](std::int64_t label) {
            return std::log(std::max(0.5, static_cast<double>(counts[label])) * (weights.empty() ? 1 : weights[label]));
        });
        return loss.isBinary() ? std::vector{logits[1] - logits[0]} : logits;
    };
    Scores scores = estimateScores(evaluateConstant(model, split, logitsFor({})), resampling);
    if (!loss.weights.empty())
        scores[ScoreKind::Loss] =
            estimateScore(ScoreKind::Loss, evaluateConstant(model, split, logitsFor(loss.weights)), resampling);
    const std::string& commonest = model.preprocessing.classes[std::ranges::max_element(counts) - counts.begin()];
    return {"constant", concat("always ", inQuotes(commonest), ", the commonest class of the fit rows"),
            std::move(scores)};
}

} // namespace

Baseline constantBaseline(const LoadedModel& model, Split split, const Resampling& resampling) {
    return (model.preprocessing.classes.empty() ? constantNumber : constantClass)(model, split, resampling);
}

LinearBaseline fitLinearBaseline(const LoadedModel& model, Split split, const Progress& progress) {
    const Loss& loss = model.objective.loss;
    const Samples& fit = model.data->of(Split::Fit);
    const LinearOutputs linear = predictLinearly(fit, model.data->of(split), loss.classes, progress);
    RowValues outputs =
        linear.outputs.changed(model.objective.network.output()[0],
                               [loss](std::span<const float> block) { return fittedToLoss(loss, block); });
    return {concat(loss.classes > 0 ? "logistic" : "ridge", " regression on the same inputs",
                   linear.fittedRows < fit.rows ? concat(", fitted on ", formatCount(linear.fittedRows), " of the ",
                                                         counted(fit.rows, "fit row"))
                                                : ""),
            evaluateOutputs(model, split, std::move(outputs))};
}

} // namespace cairn
