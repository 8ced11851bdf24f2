#pragma once

#include "core/engine/plan.h"
#include "core/engine/weights.h"
#include "core/network/layer.h"

#include <algorithm>

namespace cairn {

/// How a BatchNorm layer behaves in one plan.
struct BatchNormSettings {
    BatchNormSettings(const Layer& layer, const Plan& plan)
        : epsilon(layer.arguments().number("eps")),
          usesBatch(plan.training() && !plan.weights().isFrozen(layer.key("running_mean"))) {
        if (!layer.arguments().value("momentum").isNone())
            momentum = layer.arguments().number("momentum");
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
