#pragma once

#include "core/base/progress.h"
#include "core/train/row_values.h"

namespace cairn {

/// Fits ridge regression, or logistic regression if there are `classes`, to these rows of `fit`.
RowValues fitAndPredictLinearly(const Samples& fit, std::span<const std::int64_t> rows, const Samples& scored,
                                std::int64_t classes, const Progress& progress);

} // namespace cairn
