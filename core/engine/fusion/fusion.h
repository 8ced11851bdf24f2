#pragma once

#include "core/engine/plan.h"
#include "core/network/layer.h"

namespace cairn {

/// The fusion pass. If it has one step for a run of layers at the start of `layers`, it adds that to the plan, turns
/// `signal` into the run's output, and returns the run's length. Otherwise it returns 0.
std::size_t planFused(std::span<const std::unique_ptr<Layer>> layers, Plan& plan, Signal& signal);
/// The strides in which the fused steps want a layer's weight; empty if they have no wish.
Shape fusedStrides(const Layer& layer);

Signal planFusedLinear(const Layer& linear, bool rectify, Plan& plan, Signal in);
/// `pool` may be null.
Signal planFusedConvolution(const Layer& convolution, bool rectify, const Layer* pool, Plan& plan, Signal in);
Signal planFusedBatchNorm(const Layer& norm, bool rectify, const Layer* pool, Plan& plan, Signal in);

/// Adds `bypass` to `main` in place, with a ReLU if asked. False, with nothing planned, where that cannot be done.
bool planFusedSum(Plan& plan, const Shape& row, Signal& main, Signal bypass, bool rectify);

} // namespace cairn
