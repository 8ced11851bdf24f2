#pragma once

#include "core/base/progress.h"
#include "core/model/plan.h"
#include "core/train/feed.h"
#include "core/train/score_sheet.h"

#include <map>

namespace cairn {

/// Runs a network over a fixed set of rows in evaluation mode, as often as its weights change.
/// Its arguments must outlive it, and it is used inside a ComputeScope.
class Evaluator {
public:
    Evaluator(const Objective& objective, Weights& weights, const Samples& samples);

    const ScoreSheet& run(const Progress& progress = {});

private:
    const Network& m_network;
    Weights& m_weights;
    const Samples& m_samples;
    Feed m_feed;
    std::map<std::int64_t, Plan> m_plans;
    ScoreSheet m_sheet;
};

/// What a network makes of some rows.
struct Judgement {
    std::int64_t width = 0;
    /// `width` outputs for each row.
    std::vector<float> outputs;
    /// These two are measured only where the rows have targets.
    std::vector<float> rowLosses;
    Score score;

    std::span<const float> row(std::int64_t index) const { return std::span(outputs).subspan(index * width, width); }
};

/// With the thread count of the run that made `state`, the score has the very bits that the run recorded.
/// `state` must hold every tensor of the network.
Judgement judge(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                const Progress& progress = {});

/// The same for outputs that no network made.
Judgement judgeOutputs(const Loss& loss, std::vector<float> outputs, const Samples& samples);

/// The state dict of `torch.manual_seed(seed)` followed by building the layers in order.
StateDict initialWeights(const Network& network, std::int64_t seed);

} // namespace cairn
