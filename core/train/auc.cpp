#include "core/train/auc.h"

#include "core/train/metrics.h"

#include <algorithm>

namespace cairn {

double rankingScore(std::span<const float> probabilities, std::int64_t classes, std::int64_t row, std::int64_t label) {
    const double own = probabilities[row * classes + label];
    // The odds, because a float near 1 has no digits left to tell confident rows apart.
    return classes == 2 ? own / probabilities[row * classes + 1 - label] : own;
}

double areaUnderRoc(std::span<const float> probabilities, std::span<const float> labels, std::int64_t classes,
                    std::vector<double>* influence) {
    const std::int64_t rows = std::ssize(labels);
    if (influence)
        influence->assign(rows, 0);
    if (std::ranges::any_of(probabilities, [](float probability) { return std::isnan(probability); }))
        return notMeasured;
    std::vector<std::vector<std::pair<double, std::int64_t>>> members(classes);
    for (std::int64_t row = 0; row < rows; ++row) {
        const auto label = static_cast<std::int64_t>(labels[row]);
        members[label].emplace_back(rankingScore(probabilities, classes, row, label), row);
    }
    double sum = 0;
    double counted = 0;
    std::vector<double> rightShares(rows);
    for (std::int64_t label = classes == 2 ? 1 : 0; label < classes; ++label) {
        auto& own = members[label];
        const auto inside = static_cast<double>(own.size());
        const double outside = static_cast<double>(rows) - inside;
        if (inside == 0 || outside == 0)
            continue;
        // Only the class is sorted, and the other rows are looked up in it, which keeps many classes quick.
        std::ranges::sort(own);
        std::vector<double> passedAt(own.size() + 1);
        for (std::int64_t row = 0; row < rows; ++row) {
            if (labels[row] == static_cast<float>(label))
                continue;
            const auto ties = std::ranges::equal_range(own, rankingScore(probabilities, classes, row, label), {},
                                                       &std::pair<double, std::int64_t>::first);
            passedAt[ties.begin() - own.begin()] += 0.5;
            passedAt[ties.end() - own.begin()] += 0.5;
            rightShares[row] =
                (static_cast<double>(own.end() - ties.end()) + 0.5 * static_cast<double>(ties.size())) / inside;
        }
        double passed = 0;
        double area = 0;
        for (std::size_t i = 0; i < own.size(); ++i)
            area += rightShares[own[i].second] = (passed += passedAt[i]) / outside;
        area /= inside;
        for (std::int64_t row = 0; influence && row < rows; ++row)
            (*influence)[row] +=
                (rightShares[row] - area) / (labels[row] == static_cast<float>(label) ? inside : outside);
        sum += area;
        ++counted;
    }
    for (std::int64_t row = 0; influence && row < rows; ++row)
        (*influence)[row] /= counted;
    return counted > 0 ? sum / counted : notMeasured;
}

} // namespace cairn
