#pragma once

#include "core/engine/fusion/kernels.h"
#include "core/engine/fusion/team.h"
#include "core/engine/plan.h"
#include "core/network/layer.h"

namespace cairn {

/// A layer's weight and bias as plain memory. What it lacks, or what does not learn, is null.
struct Operands {
    Operands(const Layer& layer, const Plan& plan);

    bool learn() const { return weightGradient || biasGradient; }

    const Kernels& kernels;
    const float* weight = nullptr;
    const float* bias = nullptr;
    float* weightGradient = nullptr;
    float* biasGradient = nullptr;
};

/// A block for each member of a team, which the plan owns.
class Scratchpad {
public:
    Scratchpad() = default;
    Scratchpad(Plan& plan, int members, std::int64_t size);

    float* of(int member) const { return m_blocks + member * m_stride; }
    /// Writes the sum of all the blocks' first values, member by member, as rows of `columns` through the epilogue.
    void sumInto(const Kernels& kernels, float* total, Range rows, std::int64_t columns, Epilogue epilogue = {}) const;

private:
    float* m_blocks = nullptr;
    std::int64_t m_stride = 0;
    int m_members = 0;
};

/// Adds a fused step's two passes to the plan, and returns its output.
template <typename Step>
Signal addSteps(Plan& plan, const std::shared_ptr<Step>& step) {
    plan.addForward([step] { step->forward(); });
    if (step->output().gradient)
        plan.addBackward([step] { step->backward(); });
    return step->output();
}

float* floatsOf(const at::Tensor* tensor);
/// Gives the tensor this layout, if an ATen step has left it in another: rows, or channels-last images.
void makeDense(at::Tensor* tensor);
/// The values of a tensor that other steps share, in that layout. `copy` holds them if they lie otherwise.
const float* denseValues(const at::Tensor* tensor, at::Tensor* copy);
void sumColumns(const Kernels& kernels, const float* matrix, std::int64_t rows, std::int64_t columns, float* sums,
                bool accumulate);

} // namespace cairn
