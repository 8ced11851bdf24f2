#pragma once

#include "core/network/graph.h"
#include "core/network/module.h"

namespace cairn {

/// What a graph is traced for.
struct TraceMode {
    std::int64_t rows = 1;
    bool isTraining = false;
    /// Modules, as their keys begin, whose buffers stay as they are even in training.
    std::vector<std::string> frozen;
};

/// How a front end writes a graph: it applies rows of the catalogue to values, and each row works out its own shapes.
class GraphBuilder {
public:
    explicit GraphBuilder(TraceMode mode) : m_mode(std::move(mode)) {}

    ValueId addInput(std::string name, TensorType type);
    /// The same value for every entry with this key, or tied to it.
    ValueId stored(const Entry& entry);
    /// Makes `key` another name for the tensor `owner`. It must come before the first use of `key`.
    void tie(const std::string& key, const std::string& owner) { m_ties[key] = owner; }

    struct Applied {
        /// A leaf of the module tree, with the tensors that the operation has brought.
        Module module;
        std::vector<ValueId> outputs;
    };
    /// Calls with one path share their tensors. `openWidth` is what `?` means as the operation's width, if anything.
    /// Throws a NotationError if the arguments are wrong, or do not suit the inputs.
    Applied apply(const OperationKind& kind, Arguments arguments, const std::string& path, std::vector<ValueId> inputs,
                  std::optional<std::int64_t> openWidth = std::nullopt);

    const TensorType& typeOf(ValueId value) const { return m_graph.typeOf(value); }
    Graph finish(std::vector<ValueId> outputs) &&;

private:
    ValueId add(GraphValue value);

    TraceMode m_mode;
    Graph m_graph;
    std::map<std::string, ValueId> m_stored;
    std::map<std::string, std::string> m_ties;
};

} // namespace cairn
