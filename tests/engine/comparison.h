#pragma once

#include "core/engine/plan.h"
#include "tests/engine/autograd_oracle.h"

#include <set>

namespace cairn {
struct Kernels;
}

namespace cairn::test {

/// Infinite for a NaN, which any later comparison would drop, and for a wrong shape, which ATen might broadcast.
double relativeError(const at::Tensor& ours, const at::Tensor& oracle);

struct Conditions {
    std::int64_t rows;
    std::vector<std::string> frozen;
    const Kernels* kernels;
    int threads;
};

/// A network's outputs, from its tensors and inputs. The plan has made its own pass over the same.
using Oracle =
    std::function<std::vector<at::Tensor>(const Tensors&, const std::vector<at::Tensor>& inputs, const Plan&)>;

/// The worst error of the outputs, the gradients and the buffers, beside autograd in double precision.
/// Whole-number inputs are below 10.
double worstError(const Network& network, const Conditions& conditions, const Oracle& oracle);

/// Null for ATen's steps, and each set of fused kernels that the processor can run.
std::set<const Kernels*> backEnds();

} // namespace cairn::test
