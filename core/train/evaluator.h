#pragma once

#include "core/base/progress.h"
#include "core/engine/plan.h"
#include "core/train/feed.h"
#include "core/train/row_values.h"
#include "core/train/score_accumulator.h"

#include <map>

namespace cairn {

/// What a network makes of some rows.
struct Inference {
    RowValues outputs;
    /// These two are measured only where the rows have targets.
    std::vector<float> rowLosses;
    Score score;
};

/// Runs a network over a fixed set of rows in evaluation mode, as often as its weights change.
/// Its arguments must outlive it, and it is used inside a ComputeScope.
class Evaluator {
public:
    Evaluator(const Objective& objective, Weights& weights, const Samples& samples);

    /// Hands the outputs to `take`, if that is given. The sheet has scores only if the rows have targets.
    const ScoreAccumulator& run(const Progress& progress, const RowValues::Take& take = {});
    /// Outputs that are too many to hold are left to `again`.
    Inference infer(const Progress& progress, RowValues::Produce again);
    /// With the mean absolute error, or the AUC if that is the monitor.
    Score validate(Monitor monitor, const Progress& progress = {});

private:
    const Objective& m_objective;
    Weights& m_weights;
    const Samples& m_samples;
    Feed m_feed;
    std::map<std::int64_t, Plan> m_plans;
    ScoreAccumulator m_sheet;
};

/// With the thread count of the run that made `state`, the score has the very bits that the run recorded.
/// `state` must hold every tensor of the network.
Inference infer(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                const Progress& progress = {});

/// The same for outputs that no network made.
Inference scoreOutputs(const Loss& loss, RowValues outputs, const Samples& samples);
/// For each row, the probability of each class.
RowValues probabilitiesFrom(const Loss& loss, const RowValues& outputs);

/// The state dict of `torch.manual_seed(seed)` followed by building the layers in order.
StateDict initialWeights(const Network& network, std::int64_t seed);

} // namespace cairn
