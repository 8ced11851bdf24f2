#include "core/analysis/scoring/assessment.h"

#include "core/analysis/scoring/linear_model.h"
#include "core/base/lists.h"

namespace cairn {

struct Assessment::Fixed {
    Resampling resampling;
    std::optional<LinearBaseline> linear;
    ScoreContext context;
    bool isChosenEpoch = false;
    bool hasTestRows = false;
};

Assessment::Assessment(const LoadedModel& model, Split split, const Progress& progress)
    : m_evaluation(evaluate(model, split, progress.part(0, 2))) {
    const Dataset& data = *model.data;
    ScoreContext context = scoreContextOf(data, split);
    if (!model.originCaveat.empty() && split != Split::Fit)
        context.caveats.push_back(model.originCaveat);
    extend(context.caveats, model.diagnosis.cautions());
    std::optional<LinearBaseline> linear;
    if (suitsLinearModel(data.of(Split::Fit)))
        linear = fitLinearBaseline(model, split, progress.part(1, 2));
    m_baselines.resize(linear ? 2 : 1);
    m_fixed =
        std::make_shared<const Fixed>(Fixed{Resampling(data.selectionOf(split), m_evaluation.actual), std::move(linear),
                                            std::move(context), model.isChosenEpoch, data.of(Split::Test).rows > 0});
    m_baselines[0] = constantBaseline(model, split, m_fixed->resampling);
    score();
}

Assessment Assessment::at(const std::optional<Threshold>& threshold) const {
    Assessment other = *this;
    other.m_evaluation.decideBy(threshold);
    other.score();
    return other;
}

void Assessment::score() {
    m_scores = estimateScores(m_evaluation, m_fixed->resampling);
    if (!m_fixed->linear)
        return;
    Evaluation linear = m_fixed->linear->evaluation;
    if (m_evaluation.threshold)
        linear.decideBy(m_evaluation.threshold);
    m_baselines[1] = {"linear", m_fixed->linear->description, estimateScores(linear, m_fixed->resampling)};
}

std::string Assessment::verdict() const {
    const std::size_t classes = m_evaluation.classes.size();
    constexpr std::int64_t fewestToRank = 5;
    const bool hasAuc =
        classes == 2 && std::min(m_evaluation.classes[0].rows, m_evaluation.classes[1].rows) >= fewestToRank;
    const ScoreKind kind = classes == 0 ? ScoreKind::Mae : hasAuc ? ScoreKind::Auc : ScoreKind::Accuracy;
    const auto standing = [&](const Baseline& baseline) {
        const Estimate gap = m_fixed->resampling.gap(baseline.scores.at(kind), m_scores.at(kind));
        // The network's own interval also allows for misses that these rows happen not to show.
        const Estimate& own = m_scores.at(kind);
        const bool mayBeChance = kind == ScoreKind::Auc && &baseline == m_baselines.data() &&
                                 Bounds{own.low, own.high}.holds(baseline.scores.at(kind).value);
        return mayBeChance || !gap.excludesZero()        ? "cannot be told from"
               : (gap.value > 0) == isHigherBetter(kind) ? "beats"
                                                         : "loses to";
    };
    if (!std::isfinite(m_evaluation.score.loss))
        return "The network's outputs are not all finite.";
    return concat("By ", scoreTitle(kind), ", the network ", standing(m_baselines[0]), " a constant",
                  m_fixed->linear ? concat(", and ", standing(m_baselines[1]), " a linear model.") : ".");
}

std::vector<std::string> Assessment::caveats() const {
    return m_fixed->context.caveatsFor(m_evaluation.score.accuracy);
}

std::string Assessment::optimism() const {
    if (m_evaluation.split == Split::Fit)
        return "The network was fitted on these rows, so this says nothing about new ones.";
    const bool isTuned = m_evaluation.threshold.has_value();
    if (m_evaluation.split == Split::Test || (!m_fixed->isChosenEpoch && !isTuned))
        return {};
    return concat("These rows chose ",
                  !isTuned                 ? "this epoch"
                  : m_fixed->isChosenEpoch ? "this epoch and its threshold"
                                           : "the threshold",
                  ", so the scores are somewhat optimistic. ",
                  m_fixed->hasTestRows ? "Report those of the test rows." : "No test rows are left to check them on.");
}

std::string Assessment::method() const {
    return concat("Intervals are 95%, from resampling ", m_fixed->resampling.description(), '.');
}

} // namespace cairn
