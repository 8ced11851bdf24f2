#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cairn {

/// What the rows are ranked by for one class. `probabilities` has `classes` for each row.
double rankingScore(std::span<const float> probabilities, std::int64_t classes, std::int64_t row, std::int64_t label);

/// The area under the ROC curve; for more than two classes, the mean of each against the rest. Classes without rows are
/// left out. NaN if that leaves none, or if a probability is NaN.
/// `influence` gets, for each row, how much the area would rise if that row counted once more.
double areaUnderRoc(std::span<const float> probabilities, std::span<const float> labels, std::int64_t classes,
                    std::vector<double>* influence = nullptr);

} // namespace cairn
