#include "core/analysis/contest.h"

#include "core/data/encoding.h"
#include "core/run/ending.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <unordered_set>

namespace cairn {
namespace {

constexpr std::size_t fewestSharedRows = 20;

/// A's validation rows, less any that B has fitted on or keeps sealed.
Selection sharedRows(const Dataset& a, const Dataset& b, std::vector<std::string>& notes) {
    const Selection& own = a.selectionOf(Split::Validation);
    const Selection& other = b.selectionOf(Split::Validation);
    if (own.part.name != other.part.name || own.part.rows() != other.part.rows()) {
        notes.emplace_back("The two were validated on different data. Both are scored here on A's validation rows.");
        return own;
    }
    const std::unordered_set<std::int64_t> heldOut(other.rows.begin(), other.rows.end());
    Selection shared = own;
    std::erase_if(shared.rows, [&](std::int64_t row) { return !heldOut.contains(row); });
    if (shared.rows.size() == own.rows.size())
        return own;
    if (shared.rows.size() < fewestSharedRows) {
        notes.emplace_back(
            "The two split their data differently. B has fitted on some of these rows, which flatters it.");
        return own;
    }
    notes.emplace_back("The two split their data differently, so only the rows that both validate on are used.");
    return shared;
}

void validateOn(Model& model, const Selection& rows) {
    Dataset data = *model.data;
    constexpr auto validation = static_cast<std::size_t>(Split::Validation);
    std::vector<std::string> ignored;
    data.selections[validation] = rows;
    data.samples[validation] = encodeRows(rows, model.preprocessing, data.spec.target, ignored);
    model.data = std::make_shared<const Dataset>(std::move(data));
}

/// For two whose own losses do not compare: the squared error on A's scale, or plain cross-entropy.
void rescore(Evaluation& evaluation, const Model& model, const Scaling& scale, const Progress& progress) {
    const bool hasClasses = !evaluation.classes.empty();
    const Judgement judgement = hasClasses ? model.judge(model.data->of(Split::Validation), progress) : Judgement();
    for (std::int64_t row = 0; row < evaluation.rows(); ++row) {
        const double actual = evaluation.actual[row];
        evaluation.rowLosses[row] = static_cast<float>(
            hasClasses
                ? -std::log(std::max(1e-30, model.objective.loss.probability(judgement.row(row), std::lround(actual))))
                : std::pow((evaluation.predicted[row] - actual) / scale.deviation, 2));
    }
    evaluation.score.loss = std::accumulate(evaluation.rowLosses.begin(), evaluation.rowLosses.end(), 0.0) /
                            static_cast<double>(evaluation.rows());
}

Gap bootstrap(const std::vector<double>& gaps, const Progress& progress) {
    const std::size_t rows = gaps.size();
    const double mean = std::accumulate(gaps.begin(), gaps.end(), 0.0) / static_cast<double>(rows);
    if (!std::isfinite(mean))
        return {mean};
    std::vector<double> means(std::clamp<std::size_t>(4'000'000 / rows, 200, 2000));
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same two checkpoints must always get the same verdict.
    std::mt19937 engine(1);
    for (double& resampled : means) {
        progress.check();
        for (std::size_t i = 0; i < rows; ++i)
            resampled += gaps[engine() * rows >> 32];
        resampled /= static_cast<double>(rows);
    }
    std::ranges::sort(means);
    const std::size_t tail = means.size() / 40;
    return {mean, means[tail], means[means.size() - 1 - tail]};
}

std::string judgeGap(const Contest& contest, Monitor monitor) {
    const bool isLoss = monitor == Monitor::Loss;
    const Gap& gap = isLoss ? contest.loss : contest.accuracy;
    const double a = monitored(contest.a.score, monitor);
    const double b = monitored(contest.b.score, monitor);
    const std::string measure = isLoss ? "loss" : "accuracy";
    if (a == b)
        return concat("Both have the ", measure, ' ', formatMonitored(a, monitor), '.');
    const bool aWins = std::isnan(b) || (isLoss ? a < b : a > b);
    const std::string opening =
        concat(aWins ? "A" : "B", " has the better ", measure, ", ", formatMonitored(aWins ? a : b, monitor),
               " against ", formatMonitored(aWins ? b : a, monitor));
    if (!std::isfinite(gap.mean))
        return opening + '.';
    return concat(opening, gap.isMoreThanNoise() ? ", and the gap is more than noise" : ", but the gap could be noise",
                  " (B − A lies between ", formatMonitored(gap.low, monitor), " and ",
                  formatMonitored(gap.high, monitor), ", with 95% confidence).");
}

} // namespace

std::vector<std::int64_t> Contest::changedRows() const {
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

Contest::Outcome Contest::outcomeOf(std::int64_t row) const {
    const double before = std::abs(a.predicted[row] - a.actual[row]);
    const double after = std::abs(b.predicted[row] - b.actual[row]);
    if (!a.classes.empty() && before > 0 && after > 0)
        return Outcome::StillWrong;
    return after < before ? Outcome::Fixed : Outcome::Broken;
}

Contest holdContest(Model a, Model b, const Progress& progress) {
    if (a.preprocessing.classes != b.preprocessing.classes || a.preprocessing.target != b.preprocessing.target)
        throw Error("The two do not predict the same thing, so their scores do not compare.");
    std::vector<std::string> notes;
    if (a.data->fingerprint != b.data->fingerprint) {
        const Selection rows = sharedRows(*a.data, *b.data, notes);
        validateOn(a, rows);
        validateOn(b, rows);
    }
    Evaluation first = evaluate(a, Split::Validation, progress.part(0, 2));
    Evaluation second = evaluate(b, Split::Validation, progress.part(1, 2));
    Contest contest{std::move(a), std::move(b), std::move(first), std::move(second), {}, {}, {}, std::move(notes)};
    const Scaling& scale = contest.modelA.preprocessing.targetScaling;
    if (contest.modelA.objective.loss.text != contest.modelB.objective.loss.text ||
        scale != contest.modelB.preprocessing.targetScaling) {
        rescore(contest.a, contest.modelA, scale, {progress.stop});
        rescore(contest.b, contest.modelB, scale, {progress.stop});
        contest.notes.push_back(concat("Their own losses do not compare, so both are given as ",
                                       contest.a.classes.empty() ? "squared error on A's scale." : "cross-entropy."));
    }

    std::vector<double> losses;
    std::vector<double> hits;
    for (std::int64_t row = 0; row < contest.a.rows(); ++row) {
        const auto hit = [&](const Evaluation& side) { return side.predicted[row] == side.actual[row] ? 1.0 : 0.0; };
        losses.push_back(static_cast<double>(contest.b.rowLosses[row]) - contest.a.rowLosses[row]);
        hits.push_back(hit(contest.b) - hit(contest.a));
    }
    contest.loss = bootstrap(losses, progress);
    contest.verdict = judgeGap(contest, Monitor::Loss);
    if (!contest.a.classes.empty()) {
        contest.accuracy = bootstrap(hits, progress);
        contest.verdict += ' ' + judgeGap(contest, Monitor::Accuracy);
    }
    contest.notes.insert(contest.notes.begin(),
                         concat("Scored on the same ", counted(contest.a.rows(), "validation row"), '.'));
    return contest;
}

std::vector<double> lossAlongLine(const Contest& contest, int points, const Progress& progress) {
    const Model& a = contest.modelA;
    const Model& b = contest.modelB;
    if (a.objective.network.text() != b.objective.network.text() || a.preprocessing != b.preprocessing)
        return {};
    std::vector<double> losses;
    Model between = a;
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
        losses.push_back(between.judge(a.data->of(Split::Validation), progress.part(point, points)).score.loss);
    }
    return losses;
}

} // namespace cairn
