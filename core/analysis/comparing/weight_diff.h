#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/train/metrics.h"

#include <optional>

namespace cairn {

/// One tensor in two checkpoints.
struct TensorDiff {
    std::string name;
    /// Each is empty on the side that lacks it.
    std::optional<Array> a;
    std::optional<Array> b;
    /// The same dtype, shape and bits.
    bool identical = false;

    // Measured only where the shapes agree.
    double largest = notMeasured;
    /// The Euclidean norm of b - a, and the same as a share of the norm of a.
    double norm = notMeasured;
    double relative = notMeasured;
    double cosine = notMeasured;

    bool comparable() const { return a && b && a->shape() == b->shape(); }
};

struct WeightDiff {
    /// In A's order, and then those that only B has.
    std::vector<TensorDiff> tensors;
    /// The keys were paired by order, because no name is in both.
    bool pairedByOrder = false;

    bool identical() const;
    /// The tensors that changed most for their size come first.
    std::vector<TensorDiff> ranked() const;
    /// What differs in keys, shapes and dtypes, a line each.
    std::vector<std::string> structure() const;
};

/// One pass over both, on every core, in constant memory.
WeightDiff diffWeights(const StateDict& a, const StateDict& b, const Progress& progress = {});

} // namespace cairn
