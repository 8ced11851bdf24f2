#pragma once

#include "core/base/progress.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"
#include "core/train/row_values.h"

namespace cairn {

/// What a network makes of some rows.
struct Inference {
    RowValues outputs;
    /// These two are measured only where the rows have targets.
    std::vector<float> rowLosses;
    Score score;
};

/// Runs a network in evaluation mode. With the thread count of the run that made `state`, the score has the very bits
/// that the run recorded; 0 chooses one. `state` must hold every tensor of the network.
Inference infer(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                const Progress& progress = {});

/// For each row, the probability of each class.
RowValues probabilitiesFrom(const Loss& loss, const RowValues& outputs);

/// The state dict of `torch.manual_seed(seed)` followed by building the layers in order.
StateDict initialWeights(const Network& network, std::int64_t seed);

} // namespace cairn
