#include "core/analysis/interpretation/class_order.h"

#include "core/base/lists.h"

#include <map>
#include <set>

namespace cairn {

std::vector<std::int64_t> likeliestOutputs(std::span<const float> probabilities, std::span<const double> classOfRow,
                                           std::vector<std::int64_t> outputs) {
    const std::size_t width = probabilities.size() / classOfRow.size();
    std::vector<double> rowsOfClass(outputs.size());
    for (const double label : classOfRow)
        ++rowsOfClass[static_cast<std::size_t>(label)];
    // Shares of a class, and not rows, or a common class would take the output of a rare one.
    std::map<std::pair<std::size_t, std::int64_t>, double> shares;
    for (std::size_t row = 0; row < classOfRow.size(); ++row) {
        const auto ofRow = probabilities.subspan(row * width, width);
        const auto label = static_cast<std::size_t>(classOfRow[row]);
        shares[{label, std::ranges::max_element(ofRow) - ofRow.begin()}] += 1 / (rowsOfClass[label] + 1);
    }
    std::vector<std::pair<std::pair<std::size_t, std::int64_t>, double>> claims(shares.begin(), shares.end());
    std::ranges::stable_sort(claims, std::greater(), [](const auto& claim) { return claim.second; });

    const std::vector<std::int64_t> all = rowsInOrder(static_cast<std::int64_t>(width));
    std::set<std::int64_t> unclaimed(all.begin(), all.end());
    for (const std::int64_t output : outputs)
        unclaimed.erase(output);
    const auto claim = [&](std::size_t label, std::int64_t output) {
        if (outputs[label] < 0 && unclaimed.erase(output) > 0)
            outputs[label] = output;
    };
    for (const auto& [pair, share] : claims)
        claim(pair.first, pair.second);
    for (std::size_t label = 0; label < outputs.size(); ++label)
        claim(label, static_cast<std::int64_t>(label));
    for (std::size_t label = 0; label < outputs.size() && !unclaimed.empty(); ++label)
        claim(label, *unclaimed.begin());
    return outputs;
}

} // namespace cairn
