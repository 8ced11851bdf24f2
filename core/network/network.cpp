#include "core/network/network.h"

#include "core/base/lists.h"
#include "core/network/notation/chain.h"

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

} // namespace

Network::Network(FrontEnd frontEnd)
    : m_frontEnd(std::make_shared<const FrontEnd>(std::move(frontEnd))),
      m_trace(std::make_shared<const TracedNetwork>((*m_frontEnd)({}))),
      m_input(graph().typeOf(graph().inputs.at(0)).row()),
      m_output(graph().typeOf(graph().outputs.at(0)).row()),
      m_last(lastToChange(graph())),
      m_entries(root().entries) {
    collect(root(), m_modules);
    for (const Module* module : m_modules)
        extend(m_entries, module->entries);
    m_activations = countActivations(graph(), m_modules);
}

Network::Network(std::string_view text, const Shape& input, std::int64_t outputs)
    : Network([calls = parseCalls(text), input, outputs](const TraceMode& mode) {
          return traceChain(calls, input, outputs, mode);
      }) {}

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
