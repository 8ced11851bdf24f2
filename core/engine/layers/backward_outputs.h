#pragma once

#include <array>
#include <tuple>

namespace at {
class Tensor;
}

namespace cairn {

/// The destinations of an ATen backward kernel that returns the gradients of input, weight and bias.
/// A null one is not wanted.
struct BackwardOutputs {
    at::Tensor* input;
    at::Tensor* weight;
    at::Tensor* bias;

    bool any() const { return input || weight || bias; }
    std::array<bool, 3> mask() const { return {input != nullptr, weight != nullptr, bias != nullptr}; }

    template <typename Tensor>
    void store(const std::tuple<Tensor, Tensor, Tensor>& gradients) const {
        if (input)
            *input = std::get<0>(gradients);
        // These two are views of the block that the optimizer reads, so they are filled and not replaced.
        if (Tensor* const destination = weight)
            destination->copy_(std::get<1>(gradients));
        if (Tensor* const destination = bias)
            destination->copy_(std::get<2>(gradients));
    }
};

} // namespace cairn
