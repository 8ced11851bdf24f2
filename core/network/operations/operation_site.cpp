#include "core/network/operations/operation_site.h"

#include "core/base/dotted_path.h"

#include <cmath>

namespace cairn {

OperationSite::OperationSite(Operation& operation, std::span<const TensorType> inputs, const TraceMode& mode,
                             std::optional<std::int64_t> openWidth)
    : m_operation(operation),
      m_inputs(inputs),
      m_mode(mode),
      m_openWidth(openWidth),
      m_outputs(inputs.begin(), inputs.begin() + (inputs.empty() ? 0 : 1)) {}

const TensorType& OperationSite::input(std::size_t index) const {
    if (!hasInput(index))
        given().fail("a tensor is missing.");
    return m_inputs[index];
}

DType OperationSite::dtypeArgument() const {
    return dtypeNamed(given().choice("dtype", {"float32", "float64", "int64", "uint8", "bool"})).value();
}

Shape OperationSite::image() const {
    const Shape shape = row();
    if (m_inputs[0].hasRank && shape.size() != 3)
        given().fail("this layer needs images (channels, height, width), but gets rows of shape ",
                     formatOpenShape(shape), '.');
    return shape.empty() ? Shape(3, unknownSize) : shape;
}

std::int64_t OperationSite::channels(std::string_view name) const {
    const Shape& shape = m_inputs[0].shape;
    return given().chainedSize(name, shape.size() > 1 ? shape[1] : unknownSize);
}

std::int64_t OperationSite::width(std::string_view name) const {
    return given().isOpen(name) && m_openWidth ? given().chainedSize(name, *m_openWidth) : given().integer(name);
}

bool OperationSite::isFrozen(std::string_view tensor) const {
    return isWithinAny(childPath(m_operation.path, tensor), m_mode.frozen);
}

void OperationSite::addTensor(std::string_view name, Entry entry, bool isPresent) {
    entry.key = childPath(m_operation.path, name);
    m_tensors.push_back(isPresent ? std::optional(std::move(entry)) : std::nullopt);
}

void OperationSite::addWeightAndBias(const Shape& weight, MemoryLayout layout) {
    const Shape perOutput(weight.begin() + 1, weight.end());
    const double root = isKnown(perOutput) ? std::sqrt(static_cast<double>(elementCount(perOutput))) : 1;
    // Both bounds are 1 / root on paper. This is PyTorch's order of operations, which rounds as it does.
    const double gain = std::sqrt(2 / (1 + std::pow(std::sqrt(5.0), 2)));
    addTensor("weight", {.shape = weight, .bound = std::sqrt(3.0) * (gain / root), .layout = layout});
    addTensor("bias", {.shape = {weight[0]}, .bound = 1 / root}, given().flag("bias"));
}

void OperationSite::setOutput(Shape shape, DType dtype, MemoryLayout layout) {
    if (shape.size() > mostDimensions || std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; }))
        given().fail("no tensor can have the shape ", formatShape(shape), '.');
    elementCount(shape);
    m_outputs = {{std::move(shape), dtype, layout}};
}

void OperationSite::setOutputRow(Shape row, MemoryLayout layout) {
    m_outputs = {TensorType::batchOf(m_inputs[0].shape.at(0), std::move(row), layout)};
}

} // namespace cairn
