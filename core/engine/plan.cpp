#include "core/engine/plan.h"

#include "core/base/lists.h"
#include "core/engine/fusion/fusion.h"
#include "core/engine/program.h"
#include "core/engine/steps/steps.h"
#include "core/engine/weights.h"
#include "core/network/network.h"

#include <ATen/core/Tensor.h>

#include <ranges>

namespace cairn {
namespace {

/// For each value, how many of its uses send a gradient back to it. None do, unless it depends on what learns.
std::vector<int> countGradients(const Graph& graph, const PlanParts& plan) {
    std::vector<bool> learns = mapped(graph.values, [&](const GraphValue& value) {
        return plan.isTraining && value.source == GraphValue::Source::Stored && plan.weights.gradient(value.name);
    });
    const auto doesLearn = [&](ValueId value) { return value != noValue && learns[value]; };
    for (const Operation& operation : graph.operations)
        for (const ValueId output : operation.outputs)
            learns[output] = graph.typeOf(output).dtype == DType::Float32 && operation.function != "detach" &&
                             operation.kind->family != OperationKind::Family::Random &&
                             std::ranges::any_of(operation.inputs, doesLearn);

    std::vector<int> counts(graph.values.size());
    const auto sendBackTo = [&](const std::vector<ValueId>& values) {
        for (const ValueId value : values)
            if (doesLearn(value))
                ++counts[value];
    };
    sendBackTo(graph.outputs);
    for (const Operation& operation : graph.operations | std::views::reverse)
        if (std::ranges::any_of(operation.outputs, [&](ValueId output) { return counts[output] > 0; }))
            sendBackTo(operation.inputs);
    return counts;
}

/// Gives each value its tensors, and has each operation add its steps. The moments of a pass count the operations
/// forwards, and go on to count them backwards.
class Planner {
public:
    Planner(const Graph& graph, PlanParts& plan)
        : m_graph(graph),
          m_wiring(graph),
          m_plan(plan),
          m_buffers(plan.buffers),
          m_end(2 * std::ssize(graph.operations)),
          m_gradientsLeft(countGradients(graph, plan)),
          m_signals(graph.values.size()) {
        const std::vector<at::Tensor> constants =
            graph.constants ? runProgram(*graph.constants) : std::vector<at::Tensor>();
        auto constant = constants.begin();
        for (ValueId value = 0; value < std::ssize(graph.values); ++value)
            if (graph.isStored(value))
                placeStored(value);
            else if (graph.values[value].source == GraphValue::Source::Constant)
                placeFixed(value, (constant++)->contiguous().to(plan.weights.learning().device()));
    }

    at::Tensor* placeInput(ValueId value) {
        const TensorType& type = m_graph.typeOf(value);
        at::Tensor* const tensor = m_signals[value].value = m_buffers.buffer(type, rowMajorStrides(type.shape));
        m_buffers.protect(tensor);
        m_buffers.needAt(tensor, 0);
        m_buffers.needAt(tensor, m_end);
        return tensor;
    }

    void plan(const Operation& operation) {
        const std::int64_t forward = &operation - m_graph.operations.data();
        const std::int64_t backward = m_end - 1 - forward;
        const std::vector<bool> getsGradient =
            mapped(operation.outputs, [&](ValueId out) { return m_gradientsLeft[out] > 0; });
        const bool hasBackward = std::ranges::count(getsGradient, true) > 0;
        StepSite site(m_plan,
                      {m_graph, m_wiring, operation,
                       mapped(operation.inputs, [&](ValueId input) { return use(input, hasBackward, backward); }),
                       getsGradient});
        addSteps(site);

        for (std::size_t i = 0; i < operation.outputs.size(); ++i) {
            m_signals[operation.outputs[i]] = site.outputs().at(i);
            if (m_wiring.useCount(operation.outputs[i]) > 1)
                m_buffers.protect(site.outputs()[i].value);
        }
        for (const std::vector<Signal>* signals : {&site.inputs(), &site.outputs()}) {
            for (const Signal& signal : *signals) {
                m_buffers.needAt(signal.value, forward);
                m_buffers.needAt(signal.gradient, backward);
            }
        }
        for (const at::Tensor* kept : site.kept())
            for (const std::int64_t moment : {forward, hasBackward ? backward : forward})
                m_buffers.needAt(kept, moment);
    }

    Signal placeOutput(ValueId value) {
        const std::int64_t turn = m_end / 2 - 1;
        Signal output = use(value, true, turn);
        // The caller need not know whether anything learns from this one.
        if (m_plan.isTraining && !output.gradient)
            output.gradient = m_buffers.buffer(m_graph.typeOf(value));
        m_buffers.needAt(output.value, m_end);
        m_buffers.needAt(output.gradient, turn);
        return output;
    }

private:
    void placeFixed(ValueId value, const at::Tensor& tensor) {
        *(m_signals[value].value = m_buffers.slot()) = tensor;
        m_buffers.protect(m_signals[value].value);
    }

    void placeStored(ValueId value) {
        const std::string& key = m_graph.values[value].name;
        Signal& signal = m_signals[value];
        placeFixed(value, m_plan.weights.tensor(key));
        if (m_gradientsLeft[value] == 0)
            return;
        // The optimizer reads the block. Steps write straight into it, unless they assign a tensor that ATen has made.
        const at::Tensor* const inBlock = m_plan.weights.gradient(key);
        *(signal.gradient = m_buffers.slot()) = *inBlock;
        m_plan.backward.prepend([inBlock, made = signal.gradient] {
            if (!made->is_same(*inBlock))
                inBlock->copy_(*made);
        });
    }

    /// The first use writes the value's own gradient. Each use then adds in the sum of the later ones, whose backward
    /// steps have come before its own, at the moment `backward`.
    Signal use(ValueId value, bool hasBackward, std::int64_t backward) {
        if (value == noValue)
            return {m_buffers.slot()};
        Signal& signal = m_signals[value];
        if (!hasBackward || m_gradientsLeft[value] == 0)
            return {signal.value};
        const Signal own = signal;
        if (--m_gradientsLeft[value] > 0) {
            const GraphValue& described = m_graph.values[value];
            signal.gradient = m_buffers.buffer(described.type, m_graph.isStored(value)
                                                                   ? m_plan.weights.placementOf(described.name).strides
                                                                   : described.type.strides());
            m_buffers.needAt(signal.gradient, backward);
            m_plan.backward.prepend([own, later = signal.gradient] { own.gradient->add_(*later); });
        }
        return own;
    }

    const Graph& m_graph;
    Wiring m_wiring;
    PlanParts& m_plan;
    Buffers& m_buffers;
    std::int64_t m_end;
    std::vector<int> m_gradientsLeft;
    /// Each with the gradient for its next use.
    std::vector<Signal> m_signals;
};

} // namespace

Plan::Plan(const Network& network, Weights& weights, std::int64_t rows, const at::Generator* noise,
           const UpdateStep* update)
    : m_parts{weights, noise != nullptr, noise, update, {{0, weights.learning().numel()}}, weights.isOnGpu()} {
    Graph graph = network.trace({rows, noise != nullptr, weights.frozen()});
    if (weights.kernels())
        graph = fuse(std::move(graph), weights);
    if (!noise && network.isFromPython())
        m_parts.noise = &m_evaluationNoise.emplace(0, weights.isOnGpu() ? Device::Cuda : Device::Cpu).aten();
    graph = groupForAutograd(std::move(graph));
    Planner planner(graph, m_parts);
    m_inputs = mapped(graph.inputs, [&](ValueId input) { return planner.placeInput(input); });
    for (const Operation& operation : graph.operations)
        planner.plan(operation);
    m_outputs = mapped(graph.outputs, [&](ValueId output) { return planner.placeOutput(output); });
    m_parts.buffers.allocate(weights.learning());
}

void Plan::seedEvaluation(std::int64_t seed) {
    if (m_evaluationNoise && !m_parts.draws.isEmpty())
        m_evaluationNoise->seed(seed);
}

void Plan::forward() {
    m_parts.draws.run(false);
    m_parts.forward.run(m_parts.isRecordable);
}

void Plan::backward() {
    m_parts.backward.run(m_parts.isRecordable);
}

} // namespace cairn
