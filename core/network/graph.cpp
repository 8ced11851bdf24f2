#include "core/network/graph.h"

namespace cairn {

Value Operation::setting(std::string_view name) const {
    const auto found = settings.find(name);
    return found == settings.end() ? Value() : found->second;
}

Wiring::Wiring(const Graph& graph) : m_values(graph.values.size()) {
    for (const Operation& operation : graph.operations) {
        for (const ValueId input : operation.inputs)
            if (input != noValue)
                ++m_values[input].uses;
        if (!operation.inputs.empty())
            m_values.at(operation.inputs[0]).reader = &operation;
        for (const ValueId output : operation.outputs)
            m_values[output].writer = &operation;
    }
    for (const ValueId output : graph.outputs)
        ++m_values[output].uses;
}

const Operation* Wiring::soleReaderOf(ValueId value) const {
    return useCount(value) == 1 ? m_values[value].reader : nullptr;
}

} // namespace cairn
