#include "core/analysis/comparing/score_comparison.h"

#include "core/base/lists.h"
#include "core/data/encoding.h"
#include "core/data/labels.h"
#include "core/matching/head.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace cairn {
namespace {

constexpr std::size_t fewestSharedRows = 20;

/// A's validation rows, less any that B has fitted on or keeps sealed.
Selection sharedRows(const Dataset& a, const Dataset& b, std::vector<std::string>& notes,
                     std::vector<std::string>& caveats) {
    const Selection& own = a.selectionOf(Split::Validation);
    const Selection& other = b.selectionOf(Split::Validation);
    if (own.part.name != other.part.name || own.part.rows() != other.part.rows()) {
        notes.emplace_back("The two were validated on different data. Both are scored here on A's validation rows.");
        return own;
    }
    const std::unordered_set<std::int64_t> heldOut(other.rows.begin(), other.rows.end());
    std::vector<std::int64_t> shared = rowsInOrder(std::ssize(own.rows));
    std::erase_if(shared, [&](std::int64_t at) { return !heldOut.contains(own.rows[at]); });
    if (shared.size() == own.rows.size())
        return own;
    if (shared.size() < fewestSharedRows) {
        caveats.emplace_back(
            "The two split their data differently. B has fitted on some of these rows, which flatters it.");
        return own;
    }
    notes.emplace_back("The two split their data differently, so only the rows that both validate on are used.");
    return own.at(shared);
}

void validateOn(LoadedModel& model, const Selection& rows) {
    Dataset data = *model.data;
    constexpr auto validation = static_cast<std::size_t>(Split::Validation);
    std::vector<std::string> ignored;
    data.preprocessing = model.preprocessing;
    data.selections[validation] = rows;
    data.samples[validation] = encodeRows(rows, model.preprocessing, data.spec.target, ignored);
    model.data = std::make_shared<const Dataset>(std::move(data));
}

/// For two whose own losses do not compare: the squared error on A's scale, or plain cross-entropy.
void rescore(Evaluation& evaluation, const Scaling& scale) {
    for (std::int64_t row = 0; evaluation.classes.empty() && row < evaluation.rows(); ++row)
        evaluation.rowLosses[row] =
            static_cast<float>(std::pow((evaluation.predicted[row] - evaluation.actual[row]) / scale.deviation, 2));
    evaluation.probabilities.forEachRow([&](std::int64_t row, std::span<const float> probabilities) {
        const double own = probabilities[std::lround(evaluation.actual[row])];
        evaluation.rowLosses[row] = static_cast<float>(-std::log(std::max(1e-30, own)));
    });
    evaluation.score.loss = std::accumulate(evaluation.rowLosses.begin(), evaluation.rowLosses.end(), 0.0) /
                            static_cast<double>(evaluation.rows());
}

/// Adds a sentence to the verdict, and returns B's score less A's.
Estimate describeGap(ScoreComparison& scores, ScoreKind kind, const Resampling& resampling) {
    const Estimate first = estimateScore(kind, scores.a, resampling);
    const Estimate second = estimateScore(kind, scores.b, resampling);
    Estimate gap = resampling.gap(first, second);
    const auto [a, b] = std::pair(first.value, second.value);
    const bool aWins = std::isnan(b) || (isHigherBetter(kind) ? a > b : a < b);
    scores.verdict += scores.verdict.empty() ? "" : " ";
    if (a == b) {
        scores.verdict += concat("Both have the ", scoreTitle(kind), ' ', formatScore(kind, a), '.');
        return gap;
    }
    scores.verdict += concat(aWins ? "A" : "B", " has the better ", scoreTitle(kind), ", ",
                             formatScore(kind, aWins ? a : b), " against ", formatScore(kind, aWins ? b : a));
    scores.verdict += std::isnan(gap.low) ? "."
                                          : concat(gap.excludesZero() ? ", and the gap is more than noise"
                                                                      : ", but the gap could be noise",
                                                   " (B − A lies between ", formatScore(kind, gap.low), " and ",
                                                   formatScore(kind, gap.high), ", with 95% confidence).");
    return gap;
}

/// Moves the rows of its head, so that its outputs stand for the classes in this order.
void takeClassOrder(LoadedModel& model, const std::vector<std::string>& classes) {
    model.weights = withHeadRows(model.objective.network, model.weights, model.weights,
                                 positionsAmong(model.preprocessing.classes, classes, false));
    if (model.threshold)
        model.threshold->label = 1 - model.threshold->label;
    model.preprocessing.classes = classes;
}

void gatherCaveats(ScoreComparison& scores) {
    for (const auto& [side, model, found] :
         {std::tuple('A', &scores.modelA, &scores.a), {'B', &scores.modelB, &scores.b}}) {
        const auto marked = [letter = side](const std::string& text) { return concat(letter, ": ", text); };
        addNew(scores.caveats, model->context.value().caveatsFor(found->score.accuracy));
        extend(scores.caveats, mapped(model->diagnosis.cautions(), marked));
        if (scores.modelA.notes != scores.modelB.notes)
            extend(scores.notes, mapped(model->notes, marked));
        else
            addNew(scores.notes, model->notes);
        if (!model->diagnosis.parts.empty() && !model->diagnosis.warnings.empty())
            scores.verdict += concat(" But ", side, " may be misread, and then this says nothing about its weights.");
    }
    if (scores.modelA.isChosenEpoch != scores.modelB.isChosenEpoch)
        scores.notes.push_back(concat("These rows chose the epoch of ", scores.modelA.isChosenEpoch ? 'A' : 'B',
                                      ", which favours it a little."));
}

} // namespace

std::vector<std::int64_t> ScoreComparison::changedRows() const {
    std::vector<std::int64_t> rows;
    for (std::int64_t row = 0; row < a.rows(); ++row)
        if (a.predicted[row] < b.predicted[row] || a.predicted[row] > b.predicted[row])
            rows.push_back(row);
    std::ranges::stable_sort(rows, std::greater(), [&](std::int64_t row) {
        const double change =
            a.classes.empty() ? b.predicted[row] - a.predicted[row] : b.rowLosses[row] - a.rowLosses[row];
        return std::isnan(change) ? 0 : std::abs(change);
    });
    return rows;
}

ScoreComparison::Outcome ScoreComparison::outcomeOf(std::int64_t row) const {
    const double before = std::abs(a.predicted[row] - a.actual[row]);
    const double after = std::abs(b.predicted[row] - b.actual[row]);
    if (!a.classes.empty() && before > 0 && after > 0)
        return Outcome::StillWrong;
    return after < before ? Outcome::Fixed : Outcome::Broken;
}

ScoreComparison compareScores(LoadedModel a, LoadedModel b, const Progress& progress) {
    if (!std::ranges::is_permutation(a.preprocessing.classes, b.preprocessing.classes) ||
        a.preprocessing.target != b.preprocessing.target)
        throw Error("The two do not predict the same thing, so their scores do not compare.");
    std::vector<std::string> notes;
    std::vector<std::string> caveats;
    const bool isReordered = a.preprocessing.classes != b.preprocessing.classes;
    if (isReordered)
        takeClassOrder(b, a.preprocessing.classes);
    if (isReordered || a.data->fingerprint != b.data->fingerprint) {
        const Selection rows = sharedRows(*a.data, *b.data, notes, caveats);
        validateOn(a, rows);
        validateOn(b, rows);
    }
    Evaluation first = evaluate(a, Split::Validation, progress.part(0, 2));
    Evaluation second = evaluate(b, Split::Validation, progress.part(1, 2));
    ScoreComparison scores{std::move(a), std::move(b), std::move(first), std::move(second),
                           {},           {},           std::move(notes), std::move(caveats)};
    const Scaling& scale = scores.modelA.preprocessing.targetScaling;
    if (scores.modelA.objective.loss.text != scores.modelB.objective.loss.text ||
        (isReordered && !scores.modelA.objective.loss.weights.empty()) ||
        scale != scores.modelB.preprocessing.targetScaling) {
        rescore(scores.a, scale);
        rescore(scores.b, scale);
        scores.notes.push_back(concat("Their own losses do not compare, so both are given as ",
                                      scores.a.classes.empty() ? "squared error on A's scale." : "cross-entropy."));
    }

    const Selection& rows = scores.modelA.data->selectionOf(Split::Validation);
    const Resampling resampling(rows, scores.a.actual);
    scores.lossGap = describeGap(scores, ScoreKind::Loss, resampling);
    if (!scores.a.classes.empty())
        describeGap(scores, ScoreKind::Accuracy, resampling);
    scores.notes.insert(scores.notes.begin(),
                        concat("Scored on the same ", counted(scores.a.rows(), "validation row"),
                               rows.units.empty() ? "" : ", resampled as " + resampling.description(), '.'));
    gatherCaveats(scores);
    return scores;
}

std::vector<double> lossAlongLine(const ScoreComparison& scores, int points, const Progress& progress) {
    const LoadedModel& a = scores.modelA;
    const LoadedModel& b = scores.modelB;
    if (a.objective.network.text() != b.objective.network.text() || a.preprocessing != b.preprocessing)
        return {};
    std::vector<double> losses;
    LoadedModel between = a;
    for (int point = 0; point < points; ++point) {
        const float share = static_cast<float>(point) / static_cast<float>(points - 1);
        for (std::size_t i = 0; i < a.weights.size(); ++i) {
            if (a.weights[i].array.dtype() == DType::Int64)
                continue;
            std::vector<float> values = a.weights[i].array.floats();
            const std::vector<float> ends = findArray(b.weights, a.weights[i].name)->floats();
            std::ranges::transform(values, ends, values.begin(),
                                   [&](float x, float y) { return std::lerp(x, y, share); });
            between.weights[i].array = Array::ofFloats(a.weights[i].array.shape(), std::move(values));
        }
        losses.push_back(between.infer(a.data->of(Split::Validation), progress.part(point, points)).score.loss);
    }
    return losses;
}

} // namespace cairn
