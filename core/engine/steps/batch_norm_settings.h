#pragma once

#include "core/network/graph.h"

#include <algorithm>

namespace cairn {

/// How a BatchNorm behaves in one graph.
struct BatchNormSettings {
    /// Its buffers follow the input, the weight and the bias.
    static constexpr std::size_t meanInput = 3;
    static constexpr std::size_t varianceInput = 4;
    static constexpr std::size_t counterInput = 5;

    explicit BatchNormSettings(const Operation& norm)
        : epsilon(norm.setting("eps").number()), usesBatch(norm.setting("training").flag()) {
        if (!norm.setting("momentum").isNone())
            momentum = norm.setting("momentum").number();
    }

    double momentumAt(std::int64_t batches) const {
        return momentum.value_or(1 / static_cast<double>(std::max<std::int64_t>(1, batches)));
    }

    double epsilon;
    /// Otherwise it uses its running statistics, and leaves them alone, as a frozen layer does in training too.
    bool usesBatch;
    /// Empty for a plain average of all the batches so far.
    std::optional<double> momentum;
};

} // namespace cairn
