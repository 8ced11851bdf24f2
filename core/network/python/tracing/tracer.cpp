#include "core/network/python/tracing/tracer.h"

#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/python/evaluator/python_error.h"

#include <ranges>

namespace cairn::python {
namespace {

using enum OperationKind::Family;

constexpr std::size_t mostOperations = 50'000;

template <typename Tensor>
Tensor* rootOf(Tensor* tensor) {
    while (tensor->parent)
        tensor = tensor->parent;
    return tensor;
}

/// Empty where Cairn cannot tell.
std::optional<bool> isContiguous(const TracedTensor& tensor) {
    if (!tensor.strides)
        return std::nullopt;
    const Shape dense = rowMajorStrides(tensor.type.shape);
    for (std::size_t axis = 0; axis < dense.size(); ++axis)
        if (tensor.type.shape[axis] > 1 && dense[axis] != (*tensor.strides)[axis])
            return false;
    return true;
}

std::optional<Shape> stridesAfter(const OperationKind& kind, const Arguments& given,
                                  const std::vector<TracedTensor*>& inputs, const Shape& shape) {
    const bool isView = kind.family == View;
    if (!isView && (kind.name == "linear" || kind.name == "contiguous" || std::ranges::all_of(inputs, [](auto* input) {
                        return !input || isContiguous(*input).value_or(false);
                    })))
        return rowMajorStrides(shape);
    if (!isView || !inputs[0]->strides)
        return std::nullopt;
    Shape strides = *inputs[0]->strides;
    if (kind.name == "permute")
        return mapped(given.integers("dims", 0), [&](std::int64_t axis) { return strides[axis]; });
    const auto axis = [&] { return (given.integer("dim", -100) + std::ssize(strides)) % std::ssize(strides); };
    if (kind.name == "select.int")
        strides.erase(strides.begin() + axis());
    else if (kind.name == "slice.Tensor" && given.integer("step") == 1)
        return strides;
    else if (kind.name != "detach")
        return std::nullopt;
    return strides;
}

void removeUnused(Graph& graph) {
    std::vector<bool> isUsed(graph.values.size());
    for (const ValueId output : graph.outputs)
        isUsed[output] = true;
    std::vector<Operation> used;
    for (Operation& operation : graph.operations | std::views::reverse) {
        const bool updates = operation.setting("training") == Value(true) ||
                             (operation.setting("use_input_stats") == Value(true) && operation.inputs.at(3) != noValue);
        if (!updates && std::ranges::none_of(operation.outputs, [&](ValueId output) { return isUsed[output]; }))
            continue;
        for (const ValueId input : operation.inputs)
            if (input != noValue)
                isUsed[input] = true;
        used.push_back(std::move(operation));
    }
    graph.operations.assign(std::make_move_iterator(used.rbegin()), std::make_move_iterator(used.rend()));
}

} // namespace

Arguments functionArguments(const OperationKind& kind, std::vector<Argument> given) {
    return {{.name = std::string(kind.name), .arguments = std::move(given)}, kind.signature};
}

TracedTensor* Tracer::add(TracedTensor tensor) {
    tensor.pass = isInForward() ? m_pass : 0;
    return &m_tensors.emplace_back(std::move(tensor));
}

TracedTensor* Tracer::alias(TracedTensor* tensor) {
    // In a forward pass it is a view like any other.
    if (isInForward())
        return view(tensor, functionArguments(*findOperation("reshape"), {{"", listOf(tensor->type.shape)}}), 0);
    return add({.type = tensor->type, .value = tensor->value, .strides = tensor->strides});
}

bool Tracer::isChanged(const TracedTensor* tensor) const {
    return varies(tensor) || rootOf(tensor)->writes > 0 || rootOf(tensor)->doubtedAt ||
           m_construction.isChanged(tensor->value);
}

void Tracer::addToStateDict(TracedTensor* tensor) {
    if (!m_storedMemory.insert(m_construction.memoryOf(tensor->value)).second)
        throw Error(tensor->entry->key, " shares its memory with another tensor of the state dict, without being that ",
                    "tensor. Tie them by assigning the parameter itself, or give it a clone().");
}

void Tracer::refresh(TracedTensor* tensor, int line) {
    const TracedTensor* const root = rootOf(tensor);
    if (tensor->isInGraph && (tensor->pass != m_pass || !isInForward()))
        throw Error("This tensor is kept from an earlier call of forward(), so an output would depend on the calls ",
                    "before it. Start from a fresh state in each call.");
    if (root->doubtedAt)
        throw PythonError(*root->doubtedAt,
                          "This changes a tensor in place, and another that may share its memory is used later. Change "
                          "a clone(), or write the change without an in-place operation.");
    if (!tensor->parent || tensor->writes == root->writes)
        return;
    refresh(tensor->parent, line);
    const TracedTensor* const again = compute(*tensor->view, *tensor->viewArguments, {tensor->parent}, line)[0];
    std::tie(tensor->value, tensor->isInGraph, tensor->type, tensor->writes) =
        std::tie(again->value, again->isInGraph, again->type, root->writes);
}

ValueId Tracer::valueInGraph(const TracedTensor* tensor) {
    if (!tensor || tensor->isInGraph)
        return tensor ? tensor->value : noValue;
    if (tensor->entry)
        return m_graph->stored(*tensor->entry);
    if (m_construction.isRandom(tensor->value) || m_storedMemory.contains(m_construction.memoryOf(tensor->value)))
        throw Error(
            "This uses a random tensor or a layer that is not in the state dict, so no checkpoint could restore ",
            "it. Keep layers in an nn.ModuleList, and tensors as an nn.Parameter or with register_buffer.");
    const auto [place, isNew] = m_constants.try_emplace(tensor->value);
    if (isNew) {
        place->second = m_graph->addConstant({tensor->type.shape, tensor->type.dtype});
        m_constantsInOrder.push_back(tensor->value);
    }
    return place->second;
}

std::vector<TracedTensor*> Tracer::compute(const OperationKind& kind, const Arguments& arguments,
                                           const std::vector<TracedTensor*>& inputs, int line) {
    const bool isInGraph = isInForward() && (kind.family == Random || kind.family == Dropout ||
                                             std::ranges::any_of(inputs, [&](auto* input) { return varies(input); }));
    if (std::max(m_construction.size(), isInGraph ? m_graph->graph().operations.size() : 0) >= mostOperations)
        throw Error("This takes more than the limit of ", formatCount(mostOperations), " operations on tensors.");
    const std::vector<ValueId> values = mapped(inputs, [&](auto* input) {
        return isInGraph ? valueInGraph(input) : input ? input->value : noValue;
    });
    std::vector<TracedTensor*> results;
    for (ValueId output : isInGraph ? m_graph->call(kind, arguments, path, values, line)
                                    : m_construction.call(kind, arguments, values, line)) {
        const TensorType type = isInGraph ? m_graph->typeOf(output) : m_construction.typeOf(output);
        if (isInGraph && type.dtype == DType::Float64)
            throw Error("This computes in float64, and Cairn's networks compute in float32. Add .float().");
        if (const OperationKind& detach = *findOperation("detach"); isInGraph && !recordsGradients && &kind != &detach)
            output = m_graph->call(detach, functionArguments(detach), path, {output}, line)[0];
        results.push_back(add({.type = type,
                               .value = output,
                               .isInGraph = isInGraph,
                               .strides = stridesAfter(kind, arguments, inputs, type.shape),
                               .isDetached = !recordsGradients}));
    }
    return results;
}

TracedTensor* Tracer::view(TracedTensor* tensor, const Arguments& arguments, int line) {
    constexpr int deepestView = 200;
    refresh(tensor, line);
    const OperationKind& kind = *findOperation(arguments.name());
    TracedTensor* const result = compute(kind, arguments, {tensor}, line)[0];
    if (!isInForward())
        return result;
    int depth = 0;
    for (const TracedTensor* above = tensor; above->parent; above = above->parent)
        if (++depth > deepestView)
            throw Error("This is a view of a view, more than ", deepestView, " deep. Take a clone() on the way.");
    result->parent = tensor;
    result->view = &kind;
    result->viewArguments = arguments;
    result->writes = rootOf(tensor)->writes;
    return result;
}

std::vector<TracedTensor*> Tracer::call(const OperationKind& kind, const Arguments& arguments,
                                        const std::vector<TracedTensor*>& inputs, int line) {
    for (TracedTensor* input : inputs)
        if (input)
            refresh(input, line);
    // PyTorch takes a tensor of one number in an index for that number, and gives a view.
    const bool selects =
        kind.name == "index.Tensor" &&
        std::ranges::all_of(inputs | std::views::drop(1), [](auto* one) { return !one || one->type.shape.empty(); });
    const bool shares = selects || kind.family == View || kind.family == Reshape || kind.family == Random;
    if (!isInForward() || !shares || inputs.empty() || !inputs[0])
        return compute(kind, arguments, inputs, line);
    TracedTensor* const first = inputs[0];
    const std::optional<bool> isDense = isContiguous(*first);
    if (kind.name == "contiguous" && isDense == true)
        return {first};
    if (kind.name == "permute" || kind.name == "slice.Tensor" || kind.name == "select.int" ||
        (kind.name == "reshape" && isDense == true))
        return {view(first, arguments, line)};
    TracedTensor* const result = compute(kind, arguments, inputs, line)[0];
    if (kind.family == Random) {
        write(first, result, line);
        return {first};
    }
    if (kind.name != "contiguous" || !isDense) {
        result->twins.push_back(rootOf(first));
        rootOf(first)->twins.push_back(result);
    }
    return {result};
}

/// The parent of a view, with that view's part replaced.
TracedTensor* Tracer::parentWith(const TracedTensor* view, TracedTensor* value, int line) {
    const auto run = [&](std::string_view name, std::vector<Argument> given, const std::vector<TracedTensor*>& inputs) {
        const OperationKind& kind = *findOperation(name);
        return compute(kind, functionArguments(kind, std::move(given)), inputs, line)[0];
    };
    if (view->view->name == "reshape")
        return run("reshape", {{"shape", listOf(view->parent->type.shape)}}, {value});
    if (view->view->name == "permute") {
        const Shape order = view->viewArguments->integers("dims", 0);
        const auto placeOf = [&](std::int64_t axis) { return std::ranges::find(order, axis) - order.begin(); };
        return run("permute", {{"dims", listOf(rowsInOrder(std::ssize(order)), placeOf)}}, {value});
    }
    refresh(view->parent, line);
    return run(view->view->name == "select.int" ? "select_scatter" : "slice_scatter",
               view->viewArguments->canonical().arguments, {view->parent, value});
}

void Tracer::write(TracedTensor* target, TracedTensor* value, int line) {
    refresh(value, line);
    if (target->type.shape != value->type.shape || target->type.dtype != value->type.dtype)
        throw Error("A tensor of shape ", formatShape(value->type.shape), " cannot be written in place over one of ",
                    formatShape(target->type.shape), '.');
    if (!isInForward()) {
        const OperationKind& copy = *findOperation("copy_");
        compute(copy, functionArguments(copy), {target, value}, line);
        return;
    }
    TracedTensor* const root = rootOf(target);
    if (!recordsGradients && m_mode.isTraining && root->isInGraph && !root->isDetached)
        throw Error("Cairn cannot follow the gradient of a tensor that is changed in place under no_grad.");
    for (std::vector<TracedTensor*> sharing{root}; !sharing.empty();) {
        TracedTensor* const next = sharing.back();
        sharing.pop_back();
        if (next->pass != m_pass)
            throw Error(
                "This changes a weight, a buffer or another tensor that outlasts forward(), which Cairn cannot ",
                "follow. Compute a new tensor in its place.");
        for (TracedTensor* twin : next->twins)
            if (twin != root && !std::exchange(twin->doubtedAt, line))
                sharing.push_back(twin);
    }
    if (value->entry)
        value = compute(*findOperation("clone"), functionArguments(*findOperation("clone")), {value}, line)[0];
    std::vector<std::pair<TracedTensor*, TracedTensor*>> changes{{target, value}};
    for (const TracedTensor* view = target; view->parent; view = view->parent)
        changes.emplace_back(view->parent, parentWith(view, changes.back().second, line));
    const int writes = root->writes + 1;
    for (const auto& [tensor, now] : changes)
        std::tie(tensor->value, tensor->isInGraph, tensor->type, tensor->writes) =
            std::tie(now->value, now->isInGraph, now->type, writes);
}

void Tracer::beginForward(const TraceMode& mode) {
    m_graph.emplace(m_mode = mode);
    m_constants.clear();
    m_constantsInOrder.clear();
    recordsGradients = true;
    ++m_pass;
}

TracedTensor* Tracer::addInput(const std::string& name, const TensorType& type) {
    return add({.type = type,
                .value = m_graph->addInput(name, type),
                .isInGraph = true,
                .strides = rowMajorStrides(type.shape)});
}

Graph Tracer::endForward(const std::vector<TracedTensor*>& outputs, int line) {
    std::vector<ValueId> values;
    for (TracedTensor* output : outputs) {
        refresh(output, line);
        values.push_back(valueInGraph(output));
        // An output is something that the graph computes.
        if (const OperationKind& clone = *findOperation("clone");
            m_graph->graph().values[values.back()].source != GraphValue::Source::Computed)
            values.back() = m_graph->call(clone, functionArguments(clone), "", {values.back()}, line)[0];
    }
    Graph graph = std::move(*m_graph).finish(values);
    m_graph.reset();
    removeUnused(graph);
    if (!m_constantsInOrder.empty())
        graph.constants = std::make_shared<const Program>(m_construction.programFor(m_constantsInOrder, false));
    return graph;
}

} // namespace cairn::python
