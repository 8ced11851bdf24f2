#pragma once

#include "core/base/progress.h"
#include "core/train/row_values.h"

namespace cairn {

struct LinearOutputs {
    /// For each scored row: a number, or a logit for each class. Of two classes, only the second has one.
    RowValues outputs;
    /// Fewer than all, where all would take more than a moment.
    std::int64_t fittedRows = 0;
};

/// False where an input is integers: the id of a token is no quantity.
bool suitsLinearModel(const Samples& samples);

/// Fits ridge regression, or logistic regression if there are `classes`, with scikit-learn's default penalties.
LinearOutputs predictLinearly(const Samples& fit, const Samples& scored, std::int64_t classes,
                              const Progress& progress);

} // namespace cairn
