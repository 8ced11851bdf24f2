#include "core/analysis/scoring/scores.h"

#include "core/analysis/scoring/class_curves.h"
#include "core/train/auc.h"

#include <algorithm>
#include <numeric>

namespace cairn {
namespace {

using Sums = std::span<const double>;

constexpr Bounds fraction{0, 1};
constexpr Bounds notNegative{.least = 0};

enum class Style { Plain, Percent, Decimals };

struct Description {
    std::string_view key;
    std::string_view title;
    Style style;
    bool isHigherBetter;
};

const Description& describe(ScoreKind kind) {
    static constexpr std::array<Description, 11> all{{{"mae", "MAE", Style::Plain, false},
                                                      {"rmse", "RMSE", Style::Plain, false},
                                                      {"r2", "R²", Style::Decimals, true},
                                                      {"accuracy", "accuracy", Style::Percent, true},
                                                      {"balanced_accuracy", "balanced accuracy", Style::Percent, true},
                                                      {"auc", "AUC", Style::Decimals, true},
                                                      {"average_precision", "average precision", Style::Decimals, true},
                                                      {"precision", "precision", Style::Percent, true},
                                                      {"recall", "recall", Style::Percent, true},
                                                      {"brier", "Brier score", Style::Plain, false},
                                                      {"loss", "loss", Style::Plain, false}}};
    return all[static_cast<std::size_t>(kind)];
}

/// With hardly a miss, or hardly a hit, resampling cannot show the ones that other rows would bring. Wilson's interval
/// for that many draws can.
Estimate allowingForTheUnseen(Estimate share, double draws, double fewestSeen = 5) {
    const double p = share.value;
    if (!(draws * std::min(p, 1 - p) < fewestSeen) || draws <= 0)
        return share;
    const double prior = std::pow(errorsForInterval(INFINITY), 2) / draws;
    const double centre = (p + prior / 2) / (1 + prior);
    const double reach = std::sqrt(prior * p * (1 - p) + prior * prior / 4) / (1 + prior);
    share.low = std::fmin(share.low, std::clamp(centre - reach, 0.0, p));
    share.high = std::fmax(share.high, std::clamp(centre + reach, p, 1.0));
    return share;
}

/// Works out each kind of score for one evaluation.
class Scorer {
public:
    Scorer(const Evaluation& evaluation, const Resampling& resampling)
        : m_found(evaluation), m_resampling(resampling) {}

    Estimate estimate(ScoreKind kind) const {
        const auto isPositive = [&](double label) { return label == static_cast<double>(m_found.positive); };
        switch (kind) {
        case ScoreKind::Mae:
            return m_resampling.mean(each([](double actual, double said) { return std::abs(said - actual); }),
                                     notNegative);
        case ScoreKind::Rmse:
            return m_resampling.estimate(
                {squaredErrors()}, [](Sums sums) { return std::sqrt(sums[1] / sums[0]); }, notNegative);
        case ScoreKind::R2:
            return explainedVariance();
        case ScoreKind::Accuracy:
            return hitsAmong(each([](double, double) { return true; }));
        case ScoreKind::BalancedAccuracy:
            return balancedAccuracy();
        case ScoreKind::Auc:
            return areaUnderCurve();
        case ScoreKind::AveragePrecision:
            return meanPrecision();
        case ScoreKind::Precision:
            return hitsAmong(each([&](double, double said) { return isPositive(said); }));
        case ScoreKind::Recall:
            return hitsAmong(each([&](double actual, double) { return isPositive(actual); }));
        case ScoreKind::Brier:
            return brier();
        case ScoreKind::Loss:
            break;
        }
        Estimate loss =
            m_resampling.mean(std::vector<double>(m_found.rowLosses.begin(), m_found.rowLosses.end()), notNegative);
        // To the bit, as the run recorded it.
        loss.value = m_found.score.loss;
        return loss;
    }

private:
    template <typename Term>
    std::vector<double> each(const Term& term) const {
        std::vector<double> terms(m_found.actual.size());
        std::ranges::transform(m_found.actual, m_found.predicted, terms.begin(), term);
        return terms;
    }

    /// Rows of one subject or one block of time count as one draw together.
    double independentRows(double rows) const {
        return rows * static_cast<double>(m_resampling.units()) / static_cast<double>(m_found.rows());
    }

    std::vector<double> squaredErrors() const {
        return each([](double actual, double said) { return (said - actual) * (said - actual); });
    }

    Estimate explainedVariance() const {
        const double mean =
            std::reduce(m_found.actual.begin(), m_found.actual.end()) / static_cast<double>(m_found.rows());
        return m_resampling.estimate({squaredErrors(), each([&](double actual, double) { return actual - mean; }),
                                      each([&](double actual, double) { return (actual - mean) * (actual - mean); })},
                                     [](Sums sums) {
                                         const double spread = sums[3] - sums[2] * sums[2] / sums[0];
                                         return spread > 1e-12 * sums[3] ? 1 - sums[1] / spread : notMeasured;
                                     },
                                     {.most = 1});
    }

    /// The share of right answers among the rows for which `counts` is 1.
    Estimate hitsAmong(const std::vector<double>& counts) const {
        std::vector<double> hits = each(std::equal_to());
        std::ranges::transform(hits, counts, hits.begin(), std::multiplies());
        return allowingForTheUnseen(m_resampling.estimate(
                                        {hits, counts}, [](Sums sums) { return sums[1] / sums[2]; }, fraction),
                                    independentRows(std::reduce(counts.begin(), counts.end())));
    }

    /// A score that is no sum over rows is resampled through each row's influence on it, as DeLong did for the AUC.
    Estimate fromInfluence(double value, const std::vector<double>& influence) const {
        Estimate found = m_resampling.estimate({influence}, [&](Sums sums) { return value + sums[1]; }, fraction);
        found.value = value;
        return found;
    }

    /// How many rows of equal classes would tell as much as these do.
    double effectiveRows() const {
        double present = 0;
        double inverses = 0;
        for (const ClassScores& scores : m_found.classes) {
            present += scores.rows > 0;
            inverses += scores.rows > 0 ? 1 / static_cast<double>(scores.rows) : 0;
        }
        return present * present / inverses;
    }

    Estimate balancedAccuracy() const {
        const auto present = static_cast<double>(std::ranges::count_if(m_found.classes, &ClassScores::rows));
        double sum = 0;
        // A class that is always found, or never, looks the same in every resampling.
        double unseenMisses = 0;
        double unseenHits = 0;
        for (const ClassScores& scores : m_found.classes) {
            sum += scores.rows > 0 ? scores.recall : 0;
            if (scores.recall != 0 && scores.recall != 1)
                continue;
            const Estimate recall =
                allowingForTheUnseen({scores.recall}, independentRows(static_cast<double>(scores.rows)));
            unseenMisses = std::hypot(unseenMisses, (recall.value - recall.low) / present);
            unseenHits = std::hypot(unseenHits, (recall.high - recall.value) / present);
        }
        Estimate found =
            fromInfluence(sum / present, each([&](double actual, double said) {
                              const ClassScores& scores = m_found.classes[static_cast<std::size_t>(actual)];
                              return ((actual == said) - scores.recall) / static_cast<double>(scores.rows) / present;
                          }));
        found.low = fraction.clamped(found.value - std::hypot(found.value - found.low, unseenMisses));
        found.high = fraction.clamped(found.value + std::hypot(found.high - found.value, unseenHits));
        return found;
    }

    Estimate areaUnderCurve() const {
        std::vector<double> influence;
        const double area = areaUnderRoc(m_found.probabilities,
                                         std::vector<float>(m_found.actual.begin(), m_found.actual.end()), &influence);
        // A ranking shows its near misses too, so resampling needs fewer real ones.
        return allowingForTheUnseen(fromInfluence(area, influence), independentRows(effectiveRows()), 2);
    }

    Estimate meanPrecision() const {
        std::vector<double> influence;
        const double area = averagePrecision(m_found, m_found.positive, influence);
        return allowingForTheUnseen(fromInfluence(area, influence),
                                    independentRows(static_cast<double>(m_found.classes[m_found.positive].rows)));
    }

    Estimate brier() const {
        const std::size_t classes = m_found.classes.size();
        std::vector<double> errors(m_found.actual.size());
        m_found.probabilities.forEachRow([&](std::int64_t row, std::span<const float> probabilities) {
            for (std::size_t label = classes == 2 ? 1 : 0; label < classes; ++label) {
                const double error =
                    probabilities[label] - (m_found.actual[row] == static_cast<double>(label) ? 1.0 : 0.0);
                errors[row] += error * error;
            }
        });
        return m_resampling.mean(errors, notNegative);
    }

    const Evaluation& m_found;
    const Resampling& m_resampling;
};

} // namespace

std::string_view scoreKey(ScoreKind kind) {
    return describe(kind).key;
}

std::string_view scoreTitle(ScoreKind kind) {
    return describe(kind).title;
}

bool isHigherBetter(ScoreKind kind) {
    return describe(kind).isHigherBetter;
}

std::string formatScore(ScoreKind kind, double value) {
    const Style style = describe(kind).style;
    if (std::isnan(value))
        return "–";
    return style == Style::Percent                            ? formatPercent(value)
           : style == Style::Decimals && std::abs(value) < 10 ? formatFixed(std::round(value * 1000) / 1000 + 0.0, 3)
                                                              : formatScore(value);
}

std::string formatInterval(ScoreKind kind, const Estimate& estimate) {
    return std::isnan(estimate.low) ? ""
                                    : concat(formatScore(kind, estimate.low), " to ", formatScore(kind, estimate.high));
}

ScoreKind scoreKindOf(Monitor monitor) {
    return monitor == Monitor::Loss ? ScoreKind::Loss : monitor == Monitor::Auc ? ScoreKind::Auc : ScoreKind::Accuracy;
}

Estimate estimateScore(ScoreKind kind, const Evaluation& evaluation, const Resampling& resampling) {
    return Scorer(evaluation, resampling).estimate(kind);
}

Scores estimateScores(const Evaluation& evaluation, const Resampling& resampling) {
    using enum ScoreKind;
    const std::size_t classes = evaluation.classes.size();
    const std::vector kinds =
        classes == 0   ? std::vector{Mae, Rmse, R2, Loss}
        : classes == 2 ? std::vector{Accuracy, BalancedAccuracy, Auc, AveragePrecision, Precision, Recall, Brier, Loss}
                       : std::vector{Accuracy, BalancedAccuracy, Auc, Brier, Loss};
    Scores scores;
    for (const ScoreKind kind : kinds)
        scores[kind] = estimateScore(kind, evaluation, resampling);
    return scores;
}

} // namespace cairn
