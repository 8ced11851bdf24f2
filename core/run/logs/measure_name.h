#pragma once

#include "core/train/metrics.h"

#include <optional>

namespace cairn {

/// What someone else's name for a score, such as "val_loss", "Accuracy/test" or "bestTrainAcc", says about it.
struct MeasureName {
    enum class Rows { Unsaid, Fit, Validation, Test };

    explicit MeasureName(std::string_view name);

    Rows rows = Rows::Unsaid;
    /// Empty for any measure that Cairn does not judge by, such as F1 or the top-5 accuracy.
    std::optional<Monitor> measure;
    /// It is of single batches, and so mostly noise.
    bool isOfBatches = false;
};

/// Whether this is nothing but a name for some rows, such as "train" or "validation".
bool namesOnlyRows(std::string_view name);

} // namespace cairn
