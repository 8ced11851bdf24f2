#pragma once

#include "core/engine/step_site.h"
#include "core/engine/training/generator.h"

namespace cairn {

class Network;

/// A network compiled for one batch size: a flat list of steps over buffers that are allocated once.
class Plan {
public:
    /// With `noise`, the generator for dropout, the plan is for training; without, for evaluation.
    /// With `update`, backward() may apply it to some weights in place of storing their gradients.
    /// These and the weights must outlive it.
    Plan(const Network& network, Weights& weights, std::int64_t rows, const at::Generator* noise = nullptr,
         const UpdateStep* update = nullptr);

    /// In the order of the graph's. Inputs are row-major, whatever layout follows from them.
    at::Tensor& input(std::size_t index = 0) const { return *m_inputs.at(index); }
    const at::Tensor& output(std::size_t index = 0) const { return *m_outputs.at(index).value; }
    /// Where the loss's gradient goes before each backward(), which may overwrite it.
    at::Tensor& outputGradient(std::size_t index = 0) const { return *m_outputs.at(index).gradient; }
    /// A network may sample in evaluation too. It then draws as after `torch.manual_seed(seed)`, which is 0 at first.
    void seedEvaluation(std::int64_t seed);
    void forward();
    /// Once for each forward(). It overwrites the gradients in the weights.
    void backward();
    /// The stretches of the weights that backward() leaves for the optimizer to update.
    const std::vector<Range>& leftToUpdate() const { return m_parts.leftToUpdate; }
    std::int64_t bufferBytes() const { return m_parts.buffers.allocatedBytes(); }

private:
    std::optional<Generator> m_evaluationNoise;
    PlanParts m_parts;
    std::vector<at::Tensor*> m_inputs;
    std::vector<Signal> m_outputs;
};

} // namespace cairn
