#include "core/network/network.h"

#include "core/base/lists.h"
#include "core/network/notation/chain.h"
#include "core/network/python/reading/front_end.h"
#include "core/network/python/reading/source.h"

#include <set>

namespace cairn {
namespace {

void collect(const Module& parent, std::vector<const Module*>& modules) {
    for (const Module& child : parent.children) {
        modules.push_back(&child);
        collect(child, modules);
    }
}

const Operation* lastToChange(const Graph& graph) {
    const Wiring wiring(graph);
    const Operation* last = wiring.writerOf(graph.outputs.at(0));
    if (!last)
        throw Error("The network computes nothing.");
    while (last->kind->family == OperationKind::Family::Reshape && wiring.writerOf(last->inputs[0]))
        last = wiring.writerOf(last->inputs[0]);
    return last;
}

/// The number of rows that are evaluated at once follows from this, and so do the last bits of a stored run's scores.
double countActivations(const Graph& graph, const std::vector<const Module*>& modules) {
    double total = 0;
    std::set<std::string_view> counted;
    for (const ValueId input : graph.inputs)
        total += sizeOrZero(graph.typeOf(input).row());
    for (const Module* module : modules) {
        total += sizeOrZero(module->output);
        counted.insert(module->path);
    }
    for (const Operation& operation : graph.operations)
        for (const ValueId output : operation.outputs)
            total += counted.contains(operation.path) ? 0 : sizeOrZero(graph.typeOf(output).row());
    return total;
}

double countValues(const Graph& graph) {
    double total = 1;
    for (const GraphValue& value : graph.values)
        total += value.source == GraphValue::Source::Stored ? 0 : sizeOrZero(value.type.shape);
    return total;
}

Network::FrontEnd chainFrontEnd(std::string_view text, std::span<const FieldType> inputs, std::int64_t outputs) {
    const auto named = std::ranges::find(inputs, "x", &FieldType::name);
    if (named != inputs.end())
        inputs = {named, 1};
    if (inputs.size() > 1 || (!inputs.empty() && inputs[0].dtype != DType::Float32))
        throw Error(
            "A chain of layers takes one array of floats, 'x', and the data has ",
            listed(
                mapped(inputs, [](const FieldType& one) { return concat(one.name, " (", dtypeName(one.dtype), ')'); })),
            ". Write the network as a Python class, or give it one array with data.columns and data.kinds = { x = "
            "\"number\" }.");
    return [calls = parseCalls(text), input = inputs.empty() ? Shape() : inputs[0].rowShape,
            outputs](const TraceMode& mode) { return traceChain(calls, input, outputs, mode); };
}

} // namespace

Network::Network(FrontEnd frontEnd)
    : m_frontEnd(std::make_shared<const FrontEnd>(std::move(frontEnd))),
      m_trace(std::make_shared<const TracedNetwork>((*m_frontEnd)({.isForDescription = true}))),
      m_entries(root().entries) {
    collect(root(), m_modules);
    for (const Module* module : m_modules)
        extend(m_entries, module->entries);
    if (!obstacle().empty())
        return;
    m_last = lastToChange(graph());
    if (knowsInputs()) {
        m_input = graph().inputs.empty() ? Shape() : graph().typeOf(graph().inputs[0]).row();
        m_output = graph().typeOf(graph().outputs.at(0)).row();
    }
    m_activations = isFromPython() ? countValues(graph()) / static_cast<double>(m_trace->rows)
                                   : countActivations(graph(), m_modules);
}

Network::Network(std::string_view text, const Shape& input, std::int64_t outputs)
    : Network(text, input.empty() ? std::vector<FieldType>() : std::vector<FieldType>{{"x", input}}, outputs) {}

Network::Network(std::string_view text, std::span<const FieldType> inputs, std::int64_t outputs)
    : Network(python::isPythonSource(text) ? python::frontEndForRows(text, {inputs.begin(), inputs.end()}, outputs)
                                           : chainFrontEnd(text, inputs, outputs)) {}

Network Network::forArrays(std::string_view text, const StateDict& arrays, std::int64_t outputs) {
    if (python::isPythonSource(text))
        return Network(python::frontEndForArrays(text, arrays));
    const std::vector<FieldType> inputs =
        mapped(arrays, [](const NamedArray& one) { return FieldType{one.name, TensorType{one.array.shape()}.row()}; });
    if (inputs.size() != 1 || inputs[0].rowShape.empty())
        throw Error("A chain of layers takes one array of rows, each of which has one dimension or more.");
    return Network([chain = chainFrontEnd(text, inputs, outputs), rows = arrays[0].array.shape()[0]](TraceMode mode) {
        mode.rows = rows;
        return chain(mode);
    });
}

Graph Network::trace(const TraceMode& mode) const {
    TracedNetwork traced = (*m_frontEnd)(mode);
    if (!traced.obstacle.empty())
        throw Error(traced.obstacle);
    return std::move(traced.graph);
}

std::vector<FieldType> Network::inputs() const {
    return mapped(graph().inputs, [&](ValueId input) {
        return FieldType{graph().values[input].name, graph().typeOf(input).row(), graph().typeOf(input).dtype};
    });
}

const Operation& Network::lastOperation() const {
    if (!m_last)
        throw Error(obstacle());
    return *m_last;
}

bool Network::has(OperationKind::Family family) const {
    return std::ranges::any_of(graph().operations, [&](const Operation& one) { return one.kind->family == family; });
}

std::vector<std::string> Network::layersWithWeights() const {
    std::vector<std::string> paths;
    for (const Module* module : m_modules)
        if (!module->entries.empty())
            paths.push_back(module->path);
    return paths;
}

std::int64_t Network::count(Entry::Role role) const {
    double total = 0;
    for (const Entry& entry : m_entries)
        if (entry.role == role && entry.sameAs.empty())
            total += entry.shape.empty() ? 1 : sizeOrZero(entry.shape);
    return static_cast<std::int64_t>(std::min(total, 1e18));
}

double Network::multiplicationsPerRow() const {
    double total = m_activations;
    for (const Operation& operation : graph().operations)
        total += operation.multiplications;
    return total;
}

} // namespace cairn
