#pragma once

#include "core/network/graph.h"

#include <span>

namespace at {
class Tensor;
struct Generator;
} // namespace at

namespace cairn {

/// Any of ATen's functions, called through its dispatcher with its settings bound by name and its tensors by position.
/// A list takes all the tensors that remain, unless a setting with its name says how many.
class BoundFunction {
public:
    /// `generator` is for a function that draws. Throws an Error if the operation does not fit the function.
    explicit BoundFunction(const Operation& operation, const at::Generator* generator = nullptr);

    /// An absent tensor is an undefined one. Throws an Error if ATen refuses them.
    std::vector<at::Tensor> operator()(std::span<const at::Tensor> tensors) const;
    /// Throws an Error unless a result is as the operation's row has said.
    void requireType(const at::Tensor& result, const TensorType& type) const;

private:
    struct Binding;
    std::shared_ptr<const Binding> m_binding;
};

} // namespace cairn
