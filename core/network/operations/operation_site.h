#pragma once

#include "core/network/graph_builder.h"
#include "core/network/operations/operation_kind.h"

namespace cairn {

/// What a row of the catalogue is told about one of its calls, and where it answers. Sizes and ranks may be unknown.
/// Until it says otherwise, it has no tensors, and one output that is like its first input.
class OperationSite {
public:
    OperationSite(Operation& operation, std::span<const TensorType> inputs, const TraceMode& mode,
                  std::optional<std::int64_t> openWidth);

    Arguments& given() const { return m_operation.arguments; }
    std::span<const TensorType> inputs() const { return m_inputs; }
    /// Whether a function has been given this tensor.
    bool hasInput(std::size_t index) const { return index < m_inputs.size() && m_operation.inputs[index] != noValue; }
    /// Fails if it has not.
    const TensorType& input(std::size_t index = 0) const;
    /// The argument `dtype`.
    DType dtypeArgument() const;
    /// One row of the first input; empty if its rank is unknown.
    Shape row() const { return m_inputs[0].row(); }
    /// The same as channels, height and width. Fails if it is not an image.
    Shape image() const;
    /// The argument that counts the first input's channels, or its columns. For `?`, what arrives.
    std::int64_t channels(std::string_view name) const;
    /// The argument that sets the width, where `?` is the number of outputs that the data needs.
    std::int64_t width(std::string_view name) const;
    bool isTraining() const { return m_mode.isTraining; }
    bool isFrozen(std::string_view tensor) const;

    /// The function takes these after the inputs, in this order, and gets none for one that is not present.
    void addTensor(std::string_view name, Entry entry, bool isPresent = true);
    /// With the first values that PyTorch gives Linear and convolutions. The first size counts the outputs.
    void addWeightAndBias(const Shape& weight, MemoryLayout layout = MemoryLayout::RowMajor);
    /// An argument of the function, by ATen's name for it.
    void set(std::string name, Value value) { m_operation.settings[std::move(name)] = std::move(value); }
    void setOutputs(std::vector<TensorType> outputs) { m_outputs = std::move(outputs); }
    void setOutputRow(Shape row, MemoryLayout layout = MemoryLayout::RowMajor);
    void setOutput(Shape shape, DType dtype = DType::Float32, MemoryLayout layout = MemoryLayout::RowMajor);
    void setBatchMultiplications(double forAllRows) {
        setMultiplications(forAllRows / static_cast<double>(m_mode.rows));
    }
    void setMultiplications(double forOneRow) { m_operation.multiplications = forOneRow; }
    void setNeedsSeveralRows(bool needs) { m_operation.needsSeveralRows = needs; }

    const std::vector<std::optional<Entry>>& tensors() const { return m_tensors; }
    const std::vector<TensorType>& outputs() const { return m_outputs; }

private:
    Operation& m_operation;
    std::span<const TensorType> m_inputs;
    const TraceMode& m_mode;
    std::optional<std::int64_t> m_openWidth;
    std::vector<std::optional<Entry>> m_tensors;
    std::vector<TensorType> m_outputs;
};

/// Describes an operation that has no tensors and no settings, and keeps its input's shape.
inline void keepsShape(OperationSite&) {}

} // namespace cairn
