#include "core/train/auc.h"

#include "core/train/metrics.h"

#include <algorithm>
#include <numeric>

namespace cairn {
namespace {

/// One class against the rest. Only the class is sorted, and the other rows are looked up in it as they go by, which
/// keeps many classes quick and small.
struct Members {
    std::int64_t label = 0;
    /// Scores and their rows, the lowest first.
    std::vector<std::pair<double, std::int64_t>> own;
    double outside = 0;
    /// How many other rows each member is the first to outrank. A tie counts half.
    std::vector<double> passedAt;

    double inside() const { return static_cast<double>(own.size()); }

    /// Returns the share of the members that outrank this other row.
    double place(double score) {
        const auto ties = std::ranges::equal_range(own, score, {}, &std::pair<double, std::int64_t>::first);
        passedAt[ties.begin() - own.begin()] += 0.5;
        passedAt[ties.end() - own.begin()] += 0.5;
        return (static_cast<double>(own.end() - ties.end()) + 0.5 * static_cast<double>(ties.size())) / inside();
    }
};

/// Of the classes that count. Empty if a probability is NaN.
std::vector<Members> membersOf(const RowValues& probabilities, std::span<const float> labels) {
    std::vector<Members> classes(probabilities.width());
    bool hasNan = false;
    probabilities.forEachRow([&](std::int64_t row, std::span<const float> values) {
        hasNan |= std::ranges::any_of(values, [](float probability) { return std::isnan(probability); });
        const auto label = static_cast<std::int64_t>(labels[row]);
        classes[label].label = label;
        classes[label].own.emplace_back(rankingScore(values, label), row);
    });
    std::erase_if(classes, [&](const Members& members) {
        return hasNan || members.own.empty() || members.own.size() == labels.size() ||
               (probabilities.width() == 2 && members.label == 0);
    });
    for (Members& members : classes) {
        std::ranges::sort(members.own);
        members.outside = static_cast<double>(labels.size()) - members.inside();
        members.passedAt.resize(members.own.size() + 1);
    }
    return classes;
}

} // namespace

double rankingScore(std::span<const float> probabilities, std::int64_t label) {
    const double own = probabilities[label];
    // The odds, because a float near 1 has no digits left to tell confident rows apart.
    return probabilities.size() == 2 ? own / probabilities[1 - label] : own;
}

double areaUnderRoc(const RowValues& probabilities, std::span<const float> labels, std::vector<double>* influence) {
    std::vector<double> unwanted;
    std::vector<double>& pulls = influence ? *influence : unwanted;
    pulls.assign(labels.size(), 0);
    std::vector<Members> classes = membersOf(probabilities, labels);
    if (classes.empty())
        return notMeasured;
    probabilities.forEachRow([&](std::int64_t row, std::span<const float> values) {
        for (Members& members : classes)
            if (labels[row] != static_cast<float>(members.label))
                pulls[row] += members.place(rankingScore(values, members.label)) / members.outside;
    });
    double sum = 0;
    // A row's shares count against the areas, which are known only now: as an outsider to all but its own class.
    double outsiders = 0;
    for (Members& members : classes) {
        std::partial_sum(members.passedAt.begin(), members.passedAt.end(), members.passedAt.begin());
        double area = 0;
        for (std::size_t i = 0; i < members.own.size(); ++i)
            area += members.passedAt[i] / members.outside;
        area /= members.inside();
        for (std::size_t i = 0; i < members.own.size(); ++i)
            pulls[members.own[i].second] +=
                (members.passedAt[i] / members.outside - area) / members.inside() + area / members.outside;
        outsiders += area / members.outside;
        sum += area;
    }
    const auto counted = static_cast<double>(classes.size());
    for (double& pull : pulls)
        pull = (pull - outsiders) / counted;
    return sum / counted;
}

} // namespace cairn
