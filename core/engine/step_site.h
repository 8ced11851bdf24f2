#pragma once

#include "core/engine/buffers.h"
#include "core/engine/fusion/team.h"
#include "core/engine/step_list.h"
#include "core/network/graph.h"

namespace at {
struct Generator;
}

namespace cairn {

class Weights;
struct UpdateStep;

/// A value as one operation sees it.
struct Signal {
    /// An undefined tensor for an absent input, which is how ATen takes one.
    at::Tensor* value = nullptr;
    /// Null where no gradient flows. Each use of a value has its own, which its backward step overwrites or assigns.
    at::Tensor* gradient = nullptr;
};

/// All that the operations of one plan build together.
struct PlanParts {
    Weights& weights;
    bool isTraining;
    /// The generator for dropout and sampling. Null in evaluating a chain, which draws nothing.
    const at::Generator* noise;
    const UpdateStep* update;
    std::vector<Range> leftToUpdate;
    bool isRecordable;
    Buffers buffers;
    StepList draws;
    StepList forward;
    StepList backward;
};

/// Where one operation of a graph adds its steps to a plan. It must give each of its outputs a signal, in order.
class StepSite {
public:
    using Step = StepList::Step;

    struct Place {
        const Graph& graph;
        const Wiring& wiring;
        const Operation& operation;
        std::vector<Signal> inputs;
        /// For each output.
        std::vector<bool> getsGradient;
    };
    StepSite(PlanParts& plan, Place place) : m_plan(plan), m_place(std::move(place)) {}

    const Graph& graph() const { return m_place.graph; }
    const Operation& operation() const { return m_place.operation; }
    Value setting(std::string_view name) const { return operation().setting(name); }
    Weights& weights() const { return m_plan.weights; }
    const at::Generator& noise() const { return *m_plan.noise; }

    const std::vector<Signal>& inputs() const { return m_place.inputs; }
    Signal input(std::size_t index = 0) const { return inputs().at(index); }
    const TensorType& inputType(std::size_t index = 0) const { return graph().typeOf(operation().inputs.at(index)); }
    const TensorType& outputType(std::size_t index = 0) const { return graph().typeOf(operation().outputs.at(index)); }
    bool hasBackward() const;

    /// A buffer for the next output, which the forward step writes.
    Signal output();
    /// The same, but a slot, which it assigns.
    Signal assignedOutput();
    /// The first input's own value and gradient where nothing else needs that value, and otherwise as output().
    Signal overwritingOutput();
    /// For other mixtures. Where `parts` has a null, the output gets a buffer if it needs one.
    Signal output(Signal parts);
    /// The output is the first input itself, and takes no step.
    void passOn() { output(input()); }
    /// The output is assigned, and may be a view of the first input.
    Signal viewOutput();
    bool mayOverwriteInput() const;

    /// The backward step reads this value, so nothing may overwrite it or reuse its memory before then.
    void keep(const at::Tensor* value);
    /// For what the forward step leaves to the backward step.
    at::Tensor* slot() { return m_plan.buffers.slot(); }
    at::Tensor* keptBuffer(const TensorType& type);

    /// Random draws come before the forward pass, and outside any CUDA graph, which would repeat them.
    void addDraw(Step step) { m_plan.draws.append(std::move(step)); }
    void addForward(Step step) { m_plan.forward.append(std::move(step)); }
    /// Ignored unless a gradient reaches the operation. Backward steps run in the reverse of the order of adding.
    void addBackward(Step step);
    /// For an object with a forward() and a backward().
    template <typename Passes>
    void addBoth(const std::shared_ptr<Passes>& passes) {
        addForward([passes] { passes->forward(); });
        addBackward([passes] { passes->backward(); });
    }
    /// For a step that reads a value back from the device, or may.
    void forbidRecording() { m_plan.isRecordable = false; }

    struct OwnUpdate {
        const UpdateStep* step = nullptr;
        std::int64_t offset = 0;
    };
    /// If this gives a step, the backward step must apply it to that input, in place of storing its gradient.
    OwnUpdate takeOverUpdate(std::size_t index);

    const std::vector<Signal>& outputs() const { return m_outputs; }
    const std::vector<const at::Tensor*>& kept() const { return m_kept; }

private:
    PlanParts& m_plan;
    Place m_place;
    std::vector<Signal> m_outputs;
    std::vector<const at::Tensor*> m_kept;
};

} // namespace cairn
