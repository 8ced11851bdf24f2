#pragma once

#include "core/engine/fusion/kernels.h"
#include "core/engine/fusion/team.h"
#include "core/engine/step_site.h"

namespace cairn {

/// An operation's stored weight and bias, as plain memory. What it lacks, or what does not learn, is null.
struct Operands {
    explicit Operands(const StepSite& site);

    const Kernels& kernels;
    const float* weight = nullptr;
    const float* bias = nullptr;
    at::Tensor* weightGradient = nullptr;
    at::Tensor* biasGradient = nullptr;
};

/// A block for each member of a team, which the plan owns.
class Scratchpad {
public:
    Scratchpad() = default;
    Scratchpad(StepSite& site, int members, std::int64_t size);

    float* of(int member) const { return m_blocks + member * m_stride; }
    /// Writes the sum of all the blocks' first values, member by member, as rows of `columns` through the epilogue.
    void sumInto(const Kernels& kernels, float* total, Range rows, std::int64_t columns, Epilogue epilogue = {}) const;

private:
    float* m_blocks = nullptr;
    std::int64_t m_stride = 0;
    int m_members = 0;
};

float* floatsOf(const at::Tensor* tensor);
/// Gives the tensor this layout, if it lies in another, as an ATen step may have left it.
void makeDense(at::Tensor* tensor, MemoryLayout layout);
/// The values of a tensor that other steps share, in this layout. `copy` holds them if they lie otherwise.
const float* denseValues(const at::Tensor* tensor, at::Tensor* copy, MemoryLayout layout);
void sumColumns(const Kernels& kernels, const float* matrix, std::int64_t rows, std::int64_t columns, float* sums,
                bool accumulate);

} // namespace cairn
