#pragma once

#include "core/network/python/tracing/construction.h"

#include <deque>

namespace cairn::python {

/// A tensor of the source. Its value changes when the source writes to it, or to one that shares its memory.
struct TracedTensor {
    TensorType type;
    /// A value of the graph, or else of the construction.
    ValueId value = noValue;
    bool isInGraph = false;
    /// The forward pass that made it. It is 0 for one that is older than any.
    int pass = 0;
    /// Set if the state dict holds it.
    std::optional<Entry> entry;
    /// As PyTorch would have them. Empty where Cairn cannot tell.
    std::optional<Shape> strides;
    bool isDetached = false;

    /// For a view: how it follows from its parent, and the number of writes to their memory that `value` reflects.
    TracedTensor* parent = nullptr;
    const OperationKind* view = nullptr;
    std::optional<Arguments> viewArguments;
    int writes = 0;
    /// Others that may or may not share its memory, and the line on which one of those was written.
    std::vector<TracedTensor*> twins;
    std::optional<int> doubtedAt;
};

/// Records what the source does with tensors. In a forward pass it turns writes and views into a graph without either.
/// Its functions throw an Error for what cannot be done so exactly.
class Tracer {
public:
    std::vector<TracedTensor*> call(const OperationKind& kind, const Arguments& arguments,
                                    const std::vector<TracedTensor*>& inputs, int line);
    /// As `Tensor.view`, which never copies.
    TracedTensor* view(TracedTensor* tensor, const Arguments& arguments, int line);
    /// `value` has the shape and the dtype of `target`.
    void write(TracedTensor* target, TracedTensor* value, int line);
    /// Another tensor over the same memory, as `nn.Parameter` makes.
    TracedTensor* alias(TracedTensor* tensor);
    bool isChanged(const TracedTensor* tensor) const;

    const Construction& construction() const { return m_construction; }
    bool isInForward() const { return m_graph.has_value(); }
    const TraceMode& mode() const { return m_mode; }
    /// Its entry must be set.
    void addToStateDict(TracedTensor* tensor);

    void beginForward(const TraceMode& mode);
    TracedTensor* addInput(const std::string& name, const TensorType& type);
    /// Without the operations that lead to no output and change no buffer.
    Graph endForward(const std::vector<TracedTensor*>& outputs, int line);

    /// Of the module whose forward is running.
    std::string path;
    bool recordsGradients = true;

private:
    TracedTensor* add(TracedTensor tensor);
    void refresh(TracedTensor* tensor, int line);
    bool varies(const TracedTensor* tensor) const {
        return tensor && isInForward() && (tensor->isInGraph || tensor->entry);
    }
    ValueId valueInGraph(const TracedTensor* tensor);
    /// Without regard to what shares memory. The inputs must be fresh.
    std::vector<TracedTensor*> compute(const OperationKind& kind, const Arguments& arguments,
                                       const std::vector<TracedTensor*>& inputs, int line);
    TracedTensor* parentWith(const TracedTensor* view, TracedTensor* value, int line);

    Construction m_construction;
    std::deque<TracedTensor> m_tensors;
    /// Of the construction's values.
    std::set<ValueId> m_storedMemory;

    std::optional<GraphBuilder> m_graph;
    TraceMode m_mode;
    int m_pass = 0;
    /// For values of the construction, the graph's.
    std::map<ValueId, ValueId> m_constants;
    std::vector<ValueId> m_constantsInOrder;
};

/// For a row of the catalogue, by name.
Arguments functionArguments(const OperationKind& kind, std::vector<Argument> given = {});

} // namespace cairn::python
