#pragma once

#include "core/engine/fusion/team.h"
#include "core/engine/training/update_rules.h"
#include "core/train/optimizer_settings.h"

namespace cairn {

class Weights;

/// An optimizer over `model.parameters()`, with PyTorch's arithmetic and state dict.
class Optimizer {
public:
    /// The weights must outlive it.
    Optimizer(OptimizerSettings settings, Weights& weights);
    ~Optimizer();

    /// Null unless the fused kernel has this optimizer. It describes the step that has begun.
    const UpdateStep* fusedStep() const;
    /// Comes before the backward pass, which may apply fusedStep() to some weights itself.
    void beginStep();
    /// Updates the weights in these stretches.
    void finishStep(const std::vector<Range>& left);
    double learningRate() const { return m_learningRate; }
    void setLearningRate(double rate) { m_learningRate = rate; }

    /// A deep copy. A scheduler adds `initial_lr` to the group.
    Value stateDict(std::optional<double> initialRate) const;
    /// Takes the rate and the state of each parameter, numbered as stateDict() numbers them; the other settings stay.
    /// Throws an Error, and changes nothing, if they do not fit.
    void load(const Value& stateDict);

private:
    struct Tensors;

    OptimizerSettings m_settings;
    UpdateRule m_rule;
    Weights& m_weights;
    double m_learningRate;
    std::int64_t m_steps = 0;
    UpdateStep m_fusedStep;
    std::unique_ptr<Tensors> m_tensors;
};

} // namespace cairn
