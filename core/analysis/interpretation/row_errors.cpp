#include "core/analysis/interpretation/row_errors.h"

#include "core/base/lists.h"
#include "core/data/caveats.h"
#include "core/data/splitting/units.h"

#include <cmath>

namespace cairn {
namespace {

double meanOf(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Of the mean of their differences.
double standardError(const RowErrors& first, const RowErrors& second) {
    double squares = 0;
    for (std::size_t row = 0; row < first.errors.size(); ++row)
        squares += std::pow(first.errors[row] - second.errors[row] - (first.mean - second.mean), 2);
    return std::sqrt(squares) / static_cast<double>(first.errors.size());
}

/// After each probability is raised to a power, and multiplied by its output's weight.
std::vector<double> brierScores(std::span<const float> logs, std::span<const std::int64_t> right, float power,
                                std::span<const float> weights) {
    std::vector<double> scores(right.size());
    for (std::size_t row = 0; row < right.size(); ++row) {
        const auto odds = [&](std::size_t at) {
            return weights[at] * std::exp(power * logs[row * weights.size() + at]);
        };
        double total = 0;
        double squares = 0;
        for (std::size_t at = 0; at < weights.size(); ++at) {
            const double one = odds(at);
            total += one;
            squares += one * one;
        }
        const double score = 1 + (squares / total - 2 * odds(right[row])) / total;
        scores[row] = std::isfinite(score) ? score : 2;
    }
    return scores;
}

} // namespace

Yardstick::Yardstick(const Dataset& data, std::vector<double> actual)
    : m_actual(std::move(actual)), m_shares(mapped(data.rowsOfClasses(Split::Fit), [&](std::int64_t rows) {
          return static_cast<float>(rows + 1) / static_cast<float>(data.of(Split::Fit).rows + 1);
      })) {
    constexpr float fewestRows = 15;
    const auto rows = static_cast<float>(m_actual.size());
    m_weights = mapped(m_shares, [&](float share) { return 1 / std::max(share, fewestRows / rows); });
    std::vector<float> shares;
    for (std::size_t row = 0; row < m_actual.size(); ++row)
        extend(shares, m_shares);
    m_constant = m_shares.empty() ? ofNumbers(std::vector(m_actual.size(), medianTarget(data)))
                                  : ofProbabilities(shares, rowsInOrder(std::ssize(m_shares)));
}

RowErrors Yardstick::ofNumbers(std::vector<double> answers) const {
    constexpr double hopeless = 1e100;
    RowErrors found{.answers = std::move(answers)};
    std::ranges::transform(found.answers, m_actual, std::back_inserter(found.errors),
                           [](double answer, double actual) { return std::fmin(std::abs(answer - actual), hopeless); });
    found.score = found.mean = meanOf(found.errors);
    return found;
}

RowErrors Yardstick::ofProbabilities(std::span<const float> probabilities,
                                     std::span<const std::int64_t> outputs) const {
    const std::size_t width = probabilities.size() / m_actual.size();
    const std::vector<std::int64_t> right =
        mapped(m_actual, [&](double label) { return outputs[static_cast<std::size_t>(label)]; });
    RowErrors found{.mean = INFINITY};
    std::vector<float> logs;
    for (std::size_t row = 0; row < right.size(); ++row) {
        const auto ofRow = probabilities.subspan(row * width, width);
        const auto likeliest = std::ranges::max_element(ofRow);
        for (const float probability : ofRow)
            logs.push_back(std::log(probability / *likeliest));
        const std::int64_t said = likeliest - ofRow.begin();
        found.answers.push_back(static_cast<double>(std::ranges::find(outputs, said) - outputs.begin()));
        found.confidences.push_back(*likeliest);
        found.score += said == right[row] ? 1.0 / static_cast<double>(right.size()) : 0;
    }
    // The weights change which probabilities are right, and training on balanced classes has changed them already.
    std::vector<std::vector<float>> priors(std::ranges::max(m_shares) > 2 * std::ranges::min(m_shares) ? 2 : 1,
                                           std::vector<float>(width, 0));
    for (std::size_t label = 0; label < outputs.size(); ++label) {
        priors.back()[outputs[label]] = m_weights[label] * m_shares[label];
        priors.front()[outputs[label]] = m_weights[label];
    }
    const std::vector<double> weights =
        mapped(m_actual, [&](double label) -> double { return m_weights[static_cast<std::size_t>(label)]; });
    const double meanWeight = meanOf(weights);
    for (const std::vector<float>& prior : priors) {
        const std::vector<double> asTheyAre = brierScores(logs, right, 1, prior);
        for (const float power : {1.0F, 0.71F, 1.41F, 0.5F, 2.0F, 0.3F, 3.3F}) {
            std::vector<double> errors = power == 1 ? asTheyAre : brierScores(logs, right, power, prior);
            for (std::size_t row = 0; row < errors.size(); ++row)
                errors[row] = (errors[row] + asTheyAre[row]) / 2 * weights[row] / meanWeight;
            if (const double mean = meanOf(errors); mean < found.mean)
                std::tie(found.mean, found.errors) = std::pair(mean, std::move(errors));
        }
    }
    return found;
}

double Yardstick::gainNeeded(const RowErrors& first, const RowErrors& second, double margin) const {
    // At stake is the error that is left or, on a hard task, a part of what has been learnt.
    constexpr double negligible = 0.002;
    const double learnt = std::clamp(m_constant.mean - first.mean, 0.0, m_constant.mean / 6);
    return margin * std::min(learnt, second.mean) + negligible * m_constant.mean;
}

bool Yardstick::isBetter(const RowErrors& first, const RowErrors& second, double margin, double sureness) const {
    // Answers that are only surer, and hardly more often right, count for little.
    const bool isOnlySurer =
        !m_shares.empty() && margin > 0 && (first.score - second.score) * static_cast<double>(m_actual.size()) < 2.5;
    return second.mean - first.mean >
           std::max({sureness * standardError(first, second), gainNeeded(first, second, margin),
                     isOnlySurer ? 0.05 * m_constant.mean : 0});
}

bool Yardstick::mayBeBetter(const RowErrors& first, const RowErrors& second, double margin) const {
    // A few rows may happen to hold none of the rare ones on which the two differ.
    const double unseen = m_constant.mean / static_cast<double>(m_actual.size());
    return second.mean - first.mean + 2.5 * standardError(first, second) + unseen > gainNeeded(first, second, margin);
}

bool Yardstick::agree(const RowErrors& first, const RowErrors& second) const {
    const std::vector<double> gaps = mapped(rowsInOrder(std::ssize(m_actual)), [&](std::int64_t row) {
        const double gap = std::abs(first.answers[row] - second.answers[row]);
        return m_shares.empty() ? gap / m_constant.mean
               : gap > 0        ? 1
                                : std::abs(first.confidences[row] - second.confidences[row]);
    });
    return meanOf(gaps) < 0.05;
}

Selection someRows(const Selection& rows, double most) {
    std::vector<std::int64_t> positions = rowsInOrder(std::ssize(rows.rows));
    const auto kept = static_cast<std::ptrdiff_t>(std::min(most, static_cast<double>(positions.size())));
    std::ranges::partial_sort(positions, positions.begin() + kept, {}, scrambled);
    return rows.at(std::span(positions).first(kept));
}

} // namespace cairn
