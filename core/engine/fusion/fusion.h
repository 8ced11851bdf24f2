#pragma once

#include "core/engine/steps/steps.h"
#include "core/network/operations/window.h"

namespace cairn {

/// The fusion pass. It replaces a linear, a convolution, a batch norm or a sum, with any ReLU and max pool that alone
/// read it, by one operation for the fused kernels. That has the first one's inputs and settings, and those of Fused.
Graph fuse(Graph graph, const Weights& weights);

/// By key, the strides in which the fused steps want their weights.
std::map<std::string, Shape> fusedStrides(const Graph& graph);

/// What a fused operation does besides its first part.
struct Fused {
    explicit Fused(const Operation& operation);

    bool rectifies;
    /// Whether its backward step is that of its own ReLU too, and that of the ReLU before it. It saves a pass to apply
    /// a ReLU's gate while the gradient is being written.
    bool gatesOutput;
    bool gatesInput;
    std::optional<Window> pool;
    /// One row of the first part's output.
    Shape unpooled;
};

std::vector<OwnSteps> fusedSteps();
void addFusedLinear(StepSite& site);
void addFusedConvolution(StepSite& site);
void addFusedBatchNorm(StepSite& site);
void addFusedSum(StepSite& site);

} // namespace cairn
