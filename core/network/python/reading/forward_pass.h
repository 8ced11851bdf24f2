#pragma once

#include "core/network/python/reading/built_network.h"

namespace cairn::python {

struct NamedType {
    std::string name;
    TensorType type;
};

/// What stands between a graph's own inputs and outputs, and those of `forward`.
struct Adapters {
    std::function<Any(Evaluator&, Any input)> input;
    std::function<std::vector<Any>(Evaluator&, std::vector<Any> outputs)> outputs;
};

/// Traces `forward` on inputs that are named as its arguments are. A single one may have any name. The outputs are the
/// tensors that it returns, in order. Throws a PythonError.
Graph traceForward(BuiltNetwork& network, std::span<const NamedType> inputs, const TraceMode& mode,
                   const Adapters& adapters = {});

/// The same, but it throws unless a second call would compute what the first does.
Graph traceRepeatable(BuiltNetwork& network, std::span<const NamedType> inputs, const TraceMode& mode,
                      const Adapters& adapters = {});

/// Of the arguments of `forward`.
std::vector<std::string> inputNamesOf(BuiltNetwork& network);

/// Whether they call the same functions with the same settings, in the same order.
bool callsAlike(const Graph& first, const Graph& second);

} // namespace cairn::python
