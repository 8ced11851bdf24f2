#pragma once

#include "core/engine/fusion/kernels.h"
#include "core/network/notation/arguments.h"

#include <functional>

namespace at {
class Tensor;
}

namespace cairn {

/// One optimizer step, over all the parameters as one flat tensor.
struct Update {
    at::Tensor& parameters;
    /// May be overwritten.
    at::Tensor& gradients;
    /// One for each of the optimizer's state names.
    std::vector<at::Tensor>& state;
    /// Counts from 1. The tensor holds the same number, for the fused kernels.
    std::int64_t step;
    const at::Tensor& stepTensor;
    double learningRate;
};

/// An optimizer's arithmetic, with its settings bound.
struct UpdateRule {
    std::function<void(const Update&)> apply;
    double initialState = 0;
    /// The same arithmetic for the fused kernel, if that has it.
    std::function<UpdateStep(std::int64_t step, double learningRate)> fused;
};

/// For arguments that OptimizerSettings has checked.
UpdateRule updateRuleFor(const Arguments& given);

} // namespace cairn
