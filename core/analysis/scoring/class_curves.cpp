#include "core/analysis/scoring/class_curves.h"

#include "core/train/auc.h"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

/// The rows that tie at one threshold, by their places in the ranking, and the hits down to the last of them.
struct Step {
    std::size_t first = 0;
    std::size_t end = 0;
    double hits = 0;
    double newHits = 0;
};

struct Ranking {
    /// The likeliest first.
    std::vector<std::pair<double, std::int64_t>> rows;
    /// Of the class, for each row in its own order.
    std::vector<float> probabilities;
    /// Empty unless there are rows of the class and of another, and no NaN.
    std::vector<Step> steps;
};

Ranking rank(const Evaluation& evaluation, std::int64_t label) {
    Ranking ranking;
    const std::int64_t own = evaluation.classes[label].rows;
    if (own == 0 || own == evaluation.rows())
        return ranking;
    evaluation.probabilities.forEachRow([&](std::int64_t row, std::span<const float> probabilities) {
        ranking.rows.emplace_back(rankingScore(probabilities, label), row);
        ranking.probabilities.push_back(probabilities[label]);
    });
    if (std::ranges::any_of(ranking.rows, [](const auto& row) { return std::isnan(row.first); }))
        return {};
    std::ranges::sort(ranking.rows, std::greater());
    double hits = 0;
    for (std::size_t place = 0; place < ranking.rows.size(); ++place) {
        if (place == 0 || ranking.rows[place].first != ranking.rows[place - 1].first)
            ranking.steps.push_back({place});
        const double hit = evaluation.actual[ranking.rows[place].second] == static_cast<double>(label);
        Step& step = ranking.steps.back();
        step = {step.first, place + 1, hits += hit, step.newHits + hit};
    }
    return ranking;
}

std::vector<CalibrationBin> calibrationOf(const Evaluation& evaluation, std::int64_t label, const Ranking& ranking) {
    constexpr double count = 10;
    std::vector<CalibrationBin> bins(static_cast<std::size_t>(count));
    for (std::int64_t row = 0; row < evaluation.rows(); ++row) {
        const double probability = ranking.probabilities[row];
        CalibrationBin& bin =
            bins[static_cast<std::size_t>(std::clamp(std::ceil(probability * count) - 1, 0.0, count - 1))];
        bin.probability += probability;
        bin.share += evaluation.actual[row] == static_cast<double>(label);
        ++bin.rows;
    }
    std::erase_if(bins, [](const CalibrationBin& bin) { return bin.rows == 0; });
    for (CalibrationBin& bin : bins)
        bin = {bin.probability / static_cast<double>(bin.rows), bin.share / static_cast<double>(bin.rows), bin.rows};
    return bins;
}

} // namespace

ClassCurves curvesOf(const Evaluation& evaluation, std::int64_t label) {
    const Ranking ranking = rank(evaluation, label);
    if (ranking.steps.empty())
        return {};
    ClassCurves curves{.calibration = calibrationOf(evaluation, label, ranking)};
    const double own = ranking.steps.back().hits;
    for (const Step& step : ranking.steps) {
        const auto said = static_cast<double>(step.end);
        const OperatingPoint point{ranking.probabilities[ranking.rows[step.first].second], step.hits / own,
                                   (said - step.hits) / (static_cast<double>(evaluation.rows()) - own),
                                   step.hits / said};
        const auto isApart = [&](const OperatingPoint& last) {
            constexpr double finest = 1e-3;
            return point.recall - last.recall >= finest || point.falsePositiveRate - last.falsePositiveRate >= finest ||
                   last.threshold - point.threshold >= 5 * finest;
        };
        if (curves.points.empty() || &step == &ranking.steps.back() || isApart(curves.points.back()))
            curves.points.push_back(point);
    }
    return curves;
}

double averagePrecision(const Evaluation& evaluation, std::int64_t label, std::vector<double>& influence) {
    const Ranking ranking = rank(evaluation, label);
    influence.assign(evaluation.rows(), 0);
    if (ranking.steps.empty())
        return notMeasured;
    const double own = ranking.steps.back().hits;
    double area = 0;
    for (const Step& step : ranking.steps)
        area += step.newHits / own * step.hits / static_cast<double>(step.end);
    // A row moves the precision at its own threshold and at every lower one: a hit up, and a miss down.
    double rise = 0;
    double fall = 0;
    for (const Step& step : ranking.steps | std::views::reverse) {
        const auto said = static_cast<double>(step.end);
        rise += step.newHits * (said - step.hits) / (said * said);
        fall += step.newHits * step.hits / (said * said);
        for (const auto& [score, row] : std::span(ranking.rows).subspan(step.first, step.end - step.first))
            influence[row] =
                (evaluation.actual[row] == static_cast<double>(label) ? step.hits / said - area + rise : -fall) / own;
    }
    return area;
}

} // namespace cairn
