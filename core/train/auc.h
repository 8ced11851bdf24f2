#pragma once

#include "core/train/row_values.h"

namespace cairn {

/// What a row with these probabilities is ranked by for one class.
double rankingScore(std::span<const float> probabilities, std::int64_t label);

/// The area under the ROC curve; for more than two classes, the mean of each against the rest. Classes without rows are
/// left out. NaN if that leaves none, or if a probability is NaN.
/// `influence` gets, for each row, how much the area would rise if that row counted once more.
double areaUnderRoc(const RowValues& probabilities, std::span<const float> labels,
                    std::vector<double>* influence = nullptr);

} // namespace cairn
