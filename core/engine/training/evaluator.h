#pragma once

#include "core/engine/plan.h"
#include "core/engine/training/score_accumulator.h"
#include "core/train/inference.h"

#include <map>

namespace cairn {

/// Runs a network over a fixed set of rows in evaluation mode, as often as its weights change.
/// Its arguments must outlive it, and it is used inside a ComputeScope.
class Evaluator {
public:
    Evaluator(const Objective& objective, Weights& weights, const Samples& samples);

    /// Throws an Error if a row's output depends on the rows beside it, since its score would then be an accident.
    void requireRowsApart();
    /// Hands the outputs to `take`, if that is given.
    void run(const Progress& progress, const RowValues::Take& take = {});
    /// Outputs that are too many to hold are left to `again`.
    Inference infer(const Progress& progress, RowValues::Produce again);
    /// With the mean absolute error, or the AUC if that is the monitor.
    Score validate(Monitor monitor, const Progress& progress = {});

private:
    const Objective& m_objective;
    Weights& m_weights;
    const Samples& m_samples;
    Feed m_feed;
    std::vector<std::size_t> m_inputs;
    std::map<std::int64_t, Plan> m_plans;
    /// Empty unless the rows have targets.
    std::optional<ScoreAccumulator> m_scores;
};

// As core/train/engine_library.h describes them. Each opens its own ComputeScope.
Inference inferInEvaluationMode(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                                const Progress& progress);
RowValues inferInTrainingMode(const Network& network, const StateDict& state, const Samples& samples,
                              std::int64_t seed);
std::vector<Array> forwardArrays(const Network& network, const StateDict& state, const StateDict& inputs);
Inference scoreOutputs(const Loss& loss, RowValues outputs, const Samples& samples);
StateDict drawInitialWeights(const Network& network, std::int64_t seed);

} // namespace cairn
