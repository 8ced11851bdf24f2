#pragma once

#include "core/network/notation/arguments.h"

#include <map>

namespace cairn {

struct OperationKind;

/// A place in Graph::values.
using ValueId = std::int32_t;
/// Stands for a tensor that an operation goes without, such as a bias.
constexpr ValueId noValue = -1;

struct GraphValue {
    enum class Source { Input, Stored, Constant, Computed };

    TensorType type;
    Source source = Source::Computed;
    /// An input's name, or a stored tensor's key.
    std::string name;
};

/// One call of a tensor function.
struct Operation {
    const OperationKind* kind;
    /// As the network gives them, with open sizes filled in.
    Arguments arguments;
    /// Of the module that it is, or that calls it.
    std::string path;
    /// ATen's name for it, such as "conv2d" or "add.Tensor".
    std::string function;
    /// The function's tensors, in its order, and its other arguments, by its names.
    std::vector<ValueId> inputs;
    std::map<std::string, Value, std::less<>> settings;
    std::vector<ValueId> outputs;
    /// For one row, where they outnumber the outputs.
    double multiplications = 0;
    /// Whether a training batch of one row makes no sense to it.
    bool needsSeveralRows = false;

    /// Of the network's text, for an operation that was read from Python. Otherwise it is 0.
    int line = 0;
    /// For a run of operations that the engine takes as one.
    std::vector<Operation> parts;

    /// None if it has no such setting.
    Value setting(std::string_view name) const;
};

/// What a network computes for one batch size and one mode. Each value is written once, before any operation reads it.
struct Graph {
    std::vector<GraphValue> values;
    std::vector<Operation> operations;
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    /// A program whose outputs are the Constant values, in their order.
    std::shared_ptr<const Graph> constants;

    const TensorType& typeOf(ValueId value) const { return values.at(value).type; }
    bool isStored(ValueId value) const { return values.at(value).source == GraphValue::Source::Stored; }
};

/// A program is a Graph without inputs that is run once, as a script would be: a view shares the memory of its tensor,
/// and a function whose name ends in _ changes its first input.
using Program = Graph;

/// Who writes and who reads each value of a graph, which must outlive it unchanged.
class Wiring {
public:
    explicit Wiring(const Graph& graph);

    /// Null for an input or a stored tensor.
    const Operation* writerOf(ValueId value) const { return m_values.at(value).writer; }
    /// Being an output of the graph is one use.
    int useCount(ValueId value) const { return m_values.at(value).uses; }
    /// Null unless the value has one use, as the first input of an operation.
    const Operation* soleReaderOf(ValueId value) const;

private:
    struct Links {
        const Operation* writer = nullptr;
        const Operation* reader = nullptr;
        int uses = 0;
    };

    std::vector<Links> m_values;
};

} // namespace cairn
