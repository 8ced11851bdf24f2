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
    /// The one trace that a Network keeps. The others need nothing but the graph.
    bool isForDescription = false;
};

/// How a front end writes a graph: it applies rows of the catalogue to values, and each row works out its own shapes.
class GraphBuilder {
public:
    explicit GraphBuilder(TraceMode mode) : m_mode(std::move(mode)) {}

    ValueId addInput(std::string name, TensorType type);
    ValueId addConstant(TensorType type) { return add({std::move(type), GraphValue::Source::Constant}); }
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

    /// For a row that has no tensors of its own. Unless it is a layer, its arguments are its settings.
    std::vector<ValueId> call(const OperationKind& kind, Arguments arguments, const std::string& path,
                              std::vector<ValueId> inputs, int line);

    const Graph& graph() const { return m_graph; }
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
