#include "core/matching/head.h"

#include "core/base/lists.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

/// From the last operation with a width on.
std::span<const Operation> headOf(const Graph& graph) {
    const std::vector<Operation>& all = graph.operations;
    const auto last = std::find_if(all.rbegin(), all.rend(), [](auto& one) { return one.kind->family == Projection; });
    return {last == all.rend() ? all.end() : std::prev(last.base()), all.end()};
}

std::int64_t widthOf(std::span<const Operation> head, const Graph& graph) {
    return graph.typeOf(head[0].inputs[1]).shape[0];
}

/// Whether the network's output comes from the head's first operation alone.
bool isChain(std::span<const Operation> head, const Graph& graph) {
    const Wiring wiring(graph);
    const auto isOwn = [&](ValueId in) { return in == noValue || (graph.isStored(in) && wiring.useCount(in) == 1); };
    if (!std::ranges::all_of(std::span(head[0].inputs).subspan(1), isOwn) ||
        head[0].function.starts_with("conv_transpose"))
        return false;
    return std::ranges::all_of(head.subspan(1), [&](const Operation& next) {
        return next.kind->family != View && next.kind->family != Arithmetic &&
               wiring.soleReaderOf((&next)[-1].outputs[0]) == &next &&
               std::ranges::all_of(std::span(next.inputs).subspan(1),
                                   [&](ValueId in) { return in == noValue || graph.isStored(in); });
    });
}

/// Whether negating the head's weights exchanges the two classes of a single output.
bool isSymmetric(std::span<const Operation> head) {
    return std::ranges::all_of(head.subspan(1), [](const Operation& next) {
        return next.kind->gives == OperationKind::Gives::Probability || next.kind->family == Reshape;
    });
}

} // namespace

std::vector<std::string> headKeys(const Network& network) {
    const Graph& graph = network.graph();
    const auto head = headOf(graph);
    std::vector<std::string> keys;
    for (const Operation& operation : head)
        for (const ValueId input : operation.inputs)
            if (input != noValue && graph.isStored(input))
                if (const Shape& shape = graph.typeOf(input).shape; !shape.empty() && shape[0] == widthOf(head, graph))
                    keys.push_back(graph.values[input].name);
    return keys;
}

StateDict withHeadRows(const Network& network, StateDict state, const StateDict& from,
                       std::span<const std::int64_t> sources) {
    const Graph& graph = network.graph();
    const auto head = headOf(graph);
    const bool isSingle = network.output() == Shape{1};
    if (head.empty() || widthOf(head, graph) != network.output()[0] || !isChain(head, graph) ||
        (isSingle && !isSymmetric(head)))
        throw Error("The classes are in another order, and this network's last layers cannot be reordered to suit.");
    for (const std::string& key : headKeys(network)) {
        Array& own = std::ranges::find(state, key, &NamedArray::name)->array;
        std::vector<float> values = own.floats();
        const std::vector<float> old = findArray(from, key)->floats();
        const std::int64_t width = own.size() / own.shape()[0];
        if (isSingle)
            values = mapped(old, [&](float value) { return sources[0] == 1 || sources[1] == 0 ? -value : value; });
        else
            for (std::int64_t row = 0; row < std::ssize(sources); ++row)
                if (sources[row] >= 0)
                    std::copy_n(old.begin() + sources[row] * width, width, values.begin() + row * width);
        own = Array::ofFloats(own.shape(), std::move(values));
    }
    return state;
}

} // namespace cairn
