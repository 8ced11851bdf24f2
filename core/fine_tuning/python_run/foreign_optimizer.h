#pragma once

#include "core/fine_tuning/python_run/script_facts.h"
#include "core/network/network.h"

namespace cairn {

/// Throws an Error for any other entry. Many optimizers and schedulers are one of PyTorch's with something added.
void requireOnly(const Value& dict, const std::vector<std::string>& known);

/// The state dicts of optimizers in a checkpoint, wherever scripts and Lightning put them.
std::vector<Value> findOptimizerStates(const Value& root);

/// The notation for the optimizer that wrote this state. `given` is the experiment's own.
/// Throws an Error that says why, if Cairn cannot train as it did; or ScriptUnclear.
std::string optimizerTextOf(const Value& state, const std::string& given, const ScriptFacts& facts);

/// The most steps that any parameter has taken; empty for an optimizer that does not count.
std::optional<std::int64_t> stepsTaken(const Value& state);

struct ParameterOrders {
    /// The network's parameters, and those of them that learn.
    std::vector<Entry> all;
    std::vector<std::string> learning;
    /// The checkpoint's own parameters in its order, by their keys in the network; empty where there is none.
    std::vector<std::string> inFile;
};

/// Each parameter's state, numbered by its place in the network. A position is trusted only where the count and
/// every shape bear it out. Throws an Error that says why, if the owners cannot be known.
Value mapOptimizerState(const Value& state, const std::vector<std::string>& stateNames, const ParameterOrders& orders);

} // namespace cairn
