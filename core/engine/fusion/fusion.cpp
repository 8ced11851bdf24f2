#include "core/engine/fusion/fusion.h"

#include "core/base/dotted_path.h"
#include "core/base/value_lists.h"
#include "core/engine/weights.h"

#include <set>

namespace cairn {
namespace {

constexpr std::string_view fusedPrefix = "fused ";

bool hasOnlyStoredWeights(const Operation& operation, const Graph& graph) {
    return std::ranges::all_of(std::span(operation.inputs).subspan(1),
                               [&](ValueId value) { return value == noValue || graph.isStored(value); });
}

/// Empty unless it is a linear or a convolution that the kernels can compute.
Shape wantedStrides(const Operation& operation, const Graph& graph) {
    const bool isLinear = operation.function == "linear" && isOnFlatRows(operation, graph);
    const bool isConvolution = operation.function == "conv2d" && operation.setting("groups") == Value(1) &&
                               Window::of(operation, graph).dilation == Window::Pair{1, 1};
    if (!(isLinear || isConvolution) || !hasOnlyStoredWeights(operation, graph))
        return {};
    const Shape& shape = graph.typeOf(operation.inputs[1]).shape;
    if (isConvolution)
        return {1, shape[0], shape[3] * shape[1] * shape[0], shape[1] * shape[0]};
    // Vectors run along the outputs, unless there are too few of those to fill one.
    constexpr std::int64_t fewOutputs = 16;
    return shape[0] >= fewOutputs || shape[0] > shape[1] ? Shape{1, shape[0]} : rowMajorStrides(shape);
}

bool isRectified(const Operation& operation, const Wiring& wiring) {
    const Operation* const next = wiring.soleReaderOf(operation.outputs[0]);
    return next && next->function == "relu";
}

bool hasKernel(const Operation& operation, const Graph& graph, const Wiring& wiring, const Weights& weights) {
    if (operation.function == "add.Tensor")
        return isPlainSum(operation, graph) && (operation.line == 0 || isRectified(operation, wiring));
    if (operation.function == "batch_norm")
        return hasOnlyStoredWeights(operation, graph) && operation.inputs.back() != noValue &&
               (isOnFlatRows(operation, graph) ||
                graph.typeOf(operation.outputs[0]).layout == MemoryLayout::ChannelsLast);
    const Shape wanted = wantedStrides(operation, graph);
    return !wanted.empty() && wanted == weights.placementOf(graph.values[operation.inputs[1]].name).strides;
}

bool isPlainMaxPool(const Operation& operation, const Graph& graph) {
    if (operation.function != "max_pool2d")
        return false;
    const Window window = Window::of(operation, graph);
    return window.padding == Window::Pair{0, 0} && window.dilation == Window::Pair{1, 1} && !window.roundUp;
}

/// The first operation of a run, rewritten to do the whole run. The others are added to `absorbed`.
Operation withFollowers(Operation first, const Graph& graph, const Wiring& wiring,
                        std::set<const Operation*>& absorbed) {
    const bool isSum = first.function == "add.Tensor";
    bool rectifies = false;
    first.function.insert(0, fusedPrefix);
    first.settings["unpooled"] = listOf(graph.typeOf(first.outputs[0]).row());
    // ReLU and a max pool give the same in either order.
    while (const Operation* const next = wiring.soleReaderOf(first.outputs[0])) {
        // Taking a pool changes the order of the sums, so a run that was stored with it apart must keep it apart.
        if (!isSum && first.line == 0 && splitKey(next->path).first != splitKey(first.path).first)
            break;
        if (next->function == "relu" && !rectifies) {
            rectifies = true;
        } else if (!isSum && !first.settings.contains("pool_size") && isPlainMaxPool(*next, graph)) {
            first.settings["pool_size"] = next->setting("kernel_size");
            first.settings["pool_stride"] = next->setting("stride");
        } else {
            break;
        }
        first.outputs = next->outputs;
        absorbed.insert(next);
    }
    first.settings["rectify"] = first.settings["gate_output"] = rectifies;
    return first;
}

void moveGates(Graph& graph) {
    const Wiring wiring(graph);
    const auto isLinear = [](const Operation* one) { return one && one->function == concat(fusedPrefix, "linear"); };
    for (Operation& operation : graph.operations) {
        const Operation* const next = wiring.soleReaderOf(operation.outputs[0]);
        if (isLinear(&operation) && isLinear(next) && operation.setting("rectify").flag()) {
            operation.settings["gate_output"] = false;
            graph.operations[next - graph.operations.data()].settings["gate_input"] = true;
        }
    }
}

} // namespace

Graph fuse(Graph graph, const Weights& weights) {
    const Wiring wiring(graph);
    std::set<const Operation*> absorbed;
    std::vector<Operation> rewritten;
    for (const Operation& operation : graph.operations)
        if (hasKernel(operation, graph, wiring, weights))
            rewritten.push_back(withFollowers(operation, graph, wiring, absorbed));
        else if (!absorbed.contains(&operation))
            rewritten.push_back(operation);
    graph.operations = std::move(rewritten);
    moveGates(graph);
    return graph;
}

std::map<std::string, Shape> fusedStrides(const Graph& graph) {
    std::map<std::string, Shape> strides;
    for (const Operation& operation : graph.operations)
        if (Shape wanted = wantedStrides(operation, graph); !wanted.empty())
            strides[graph.values[operation.inputs[1]].name] = std::move(wanted);
    return strides;
}

Fused::Fused(const Operation& operation)
    : rectifies(operation.setting("rectify").flag()),
      gatesOutput(operation.setting("gate_output").flag()),
      gatesInput(operation.settings.contains("gate_input")),
      unpooled(integersIn(operation.setting("unpooled"))) {
    if (operation.settings.contains("pool_size"))
        pool = {Window::pairIn(operation.setting("pool_size")), Window::pairIn(operation.setting("pool_stride"))};
}

std::vector<OwnSteps> fusedSteps() {
    return {{"fused linear", addFusedLinear},
            {"fused conv2d", addFusedConvolution},
            {"fused batch_norm", addFusedBatchNorm},
            {"fused add.Tensor", addFusedSum}};
}

} // namespace cairn
