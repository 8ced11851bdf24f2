#include "core/analysis/scoring/baselines.h"

#include "core/analysis/scoring/linear_model.h"
#include "core/base/lists.h"

#include <algorithm>

namespace cairn {
namespace {

/// `outputs` are scaled numbers or logits.
Evaluation evaluateOutputs(const Model& model, Split split, std::vector<float> outputs) {
    const Loss loss = model.objective.loss.onLogits();
    return evaluationOf(*model.data, split, loss, judgeOutputs(loss, std::move(outputs), model.data->of(split)));
}

Evaluation evaluateConstant(const Model& model, Split split, const std::vector<double>& outputs) {
    std::vector<float> all;
    for (std::int64_t row = 0; row < model.data->of(split).rows; ++row)
        all.insert(all.end(), outputs.begin(), outputs.end());
    return evaluateOutputs(model, split, std::move(all));
}

Baseline constantNumber(const Model& model, Split split, const Resampling& resampling) {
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

Baseline constantClass(const Model& model, Split split, const Resampling& resampling) {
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

Baseline constantBaseline(const Model& model, Split split, const Resampling& resampling) {
    return (model.preprocessing.classes.empty() ? constantNumber : constantClass)(model, split, resampling);
}

LinearBaseline fitLinearBaseline(const Model& model, Split split, const Progress& progress) {
    const Loss& loss = model.objective.loss;
    const Samples& fit = model.data->of(Split::Fit);
    LinearOutputs linear = predictLinearly(fit, model.data->of(split), loss.classes, progress);
    // Class weights multiply the odds that the loss rewards.
    for (std::size_t i = 0; i < linear.outputs.size() && !loss.weights.empty(); ++i)
        linear.outputs[i] += static_cast<float>(
            std::log(loss.weights[loss.classes == 2 ? 1 : i % loss.weights.size()] / loss.weights[0]));
    if (loss.classes == 2 && !loss.isBinary()) {
        std::vector<float> pairs;
        for (const float logit : linear.outputs)
            extend(pairs, {0, logit});
        linear.outputs = std::move(pairs);
    }
    return {concat(loss.classes > 0 ? "logistic" : "ridge", " regression on the same inputs",
                   linear.fittedRows < fit.rows ? concat(", fitted on ", formatCount(linear.fittedRows), " of the ",
                                                         counted(fit.rows, "fit row"))
                                                : ""),
            evaluateOutputs(model, split, std::move(linear.outputs))};
}

} // namespace cairn
