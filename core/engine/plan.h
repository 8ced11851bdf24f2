#pragma once

#include "core/base/shape.h"
#include "core/engine/fusion/team.h"
#include "core/engine/step_list.h"

#include <functional>
#include <memory>

namespace at {
class Tensor;
struct Generator;
} // namespace at

namespace cairn {

class Network;
class Weights;
struct UpdateStep;

/// What flows between two layers. The plan owns both tensors. A step may write into one or assign a new tensor to
/// it, so steps keep these pointers, and never a copy of the tensor.
struct Signal {
    at::Tensor* value = nullptr;
    /// Null when nothing before this point learns.
    at::Tensor* gradient = nullptr;
    /// No other step reads `value` later, so the next layer may overwrite it.
    bool disposable = false;
    /// Set behind a fused ReLU, whose step zeroes the gradient where `value` is 0 while this is true. A step that
    /// does so itself, as it writes the gradient, makes it false.
    bool* ownGate = nullptr;
};

/// A network compiled for one batch size: a flat list of steps over buffers that are allocated once.
class Plan {
public:
    using Step = StepList::Step;

    /// With `noise`, the generator for dropout, the plan is for training; without, for evaluation.
    /// With `update`, backward() may apply it to some weights in place of storing their gradients.
    /// All of these must outlive it.
    Plan(const Network& network, Weights& weights, std::int64_t rows, const at::Generator* noise = nullptr,
         const UpdateStep* update = nullptr);
    ~Plan();

    at::Tensor& input() const { return *m_input.value; }
    const at::Tensor& output() const { return *m_output.value; }
    /// Where the loss's gradient goes before backward().
    at::Tensor& outputGradient() const { return *m_output.gradient; }
    void forward();
    /// Overwrites the gradients in the weights.
    void backward();
    /// The stretches of the weights that backward() leaves for the optimizer to update.
    const std::vector<Range>& leftToUpdate() const { return m_leftToUpdate; }

    // For the layers, while they add their steps.
    bool training() const { return m_noise != nullptr; }
    std::int64_t rows() const { return m_rows; }
    const at::Generator& noise() const { return *m_noise; }
    Weights& weights() const { return m_weights; }
    /// Null for a parameter that is frozen or absent, and in evaluation.
    at::Tensor* gradientOf(const std::string& key) const;
    struct OwnUpdate {
        const UpdateStep* step = nullptr;
        std::int64_t offset = 0;
    };
    /// If the plan has an update, the caller's backward step must now apply it to this parameter.
    OwnUpdate takeOverUpdate(const std::string& key);
    /// An empty tensor for a step to assign.
    at::Tensor* slot();
    /// A batch of rows of this shape. Images lie channels-last, which convolutions are fastest on.
    at::Tensor* buffer(const Shape& row);
    Signal bufferedSignal(const Shape& row, bool needsGradient);
    /// Random draws come before the forward pass, and outside any CUDA graph, which would repeat them.
    void addDraw(Step step) { m_draws.append(std::move(step)); }
    /// For a step that reads a value back from the device.
    void forbidRecording() { m_recordable = false; }
    void addForward(Step step) { m_forward.append(std::move(step)); }
    /// Backward steps run in the reverse of the order in which they were added.
    void addBackward(Step step) { m_backward.prepend(std::move(step)); }

private:
    Weights& m_weights;
    std::int64_t m_rows;
    const at::Generator* m_noise;
    const UpdateStep* m_update;
    std::vector<Range> m_leftToUpdate;
    std::vector<std::unique_ptr<at::Tensor>> m_tensors;
    bool m_recordable;
    StepList m_draws;
    StepList m_forward;
    StepList m_backward;
    Signal m_input;
    Signal m_output;
};

} // namespace cairn
