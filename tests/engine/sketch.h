#pragma once

#include "core/network/network.h"
#include "tests/engine/autograd_oracle.h"

#include <ATen/core/Tensor.h>

namespace cairn::test {

/// A front end for tests. It writes any graph, and beside it the same in ATen's plain calls, for autograd to follow.
/// A value is known by its place among those that have been made.
class Sketch {
public:
    explicit Sketch(const TraceMode& mode) : m_graph(mode), m_rows(mode.rows) {}

    int input(const std::string& name, const Shape& row, DType dtype = DType::Float32);
    int parameter(const std::string& key, const Shape& shape);
    /// A layer in the chain notation. A path that has been used before calls that layer again.
    int layer(const std::string& path, const std::string& text, int input);
    void tie(const std::string& key, const std::string& owner) { m_graph.tie(key, owner); }
    /// "add" broadcasts, "halves" makes two values, and "embedding" and "linear" take their weights as values.
    /// The others are "mul", "cat" and "detach".
    int function(const std::string& name, const std::vector<int>& inputs);

    int count() const { return static_cast<int>(m_values.size()); }
    const TensorType& typeOf(int value) const { return m_graph.typeOf(m_values.at(value)); }
    void setOutputs(std::vector<int> outputs) { m_outputs = std::move(outputs); }

    TracedNetwork trace() &&;
    std::vector<at::Tensor> withAutograd(const Tensors& tensors, const std::vector<at::Tensor>& inputs) const;

private:
    /// Appends what it makes to the values.
    using Formula =
        std::function<void(std::vector<at::Tensor>& values, const Tensors&, const std::vector<at::Tensor>& inputs)>;

    int add(const std::vector<ValueId>& values, Formula formula);

    GraphBuilder m_graph;
    std::int64_t m_rows;
    Module m_root{Arguments({.name = "Sketch"}, "")};
    std::vector<ValueId> m_values;
    std::vector<Formula> m_formulas;
    std::size_t m_inputs = 0;
    std::vector<int> m_outputs;
};

using Drawing = std::function<void(Sketch&)>;

Network networkOf(const Drawing& draw);

} // namespace cairn::test
