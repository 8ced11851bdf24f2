#include "core/engine/fusion/operands.h"

#include "core/engine/weights.h"

#include <ATen/ops/zeros.h>

namespace cairn {

Operands::Operands(const StepSite& site)
    : kernels(*site.weights().kernels()),
      weight(floatsOf(site.input(1).value)),
      bias(floatsOf(site.input(2).value)),
      weightGradient(site.input(1).gradient),
      biasGradient(site.input(2).gradient) {}

// Whole cache lines, so that no two members write to one.
Scratchpad::Scratchpad(StepSite& site, int members, std::int64_t size)
    : m_stride((size + 15) / 16 * 16), m_members(members) {
    m_blocks = floatsOf(&(*site.slot() = at::zeros({members * m_stride})));
}

void Scratchpad::sumInto(const Kernels& kernels, float* total, Range rows, std::int64_t columns,
                         Epilogue epilogue) const {
    const std::int64_t start = rows.first * columns;
    for (int member = 0; member < m_members; ++member) {
        epilogue.accumulate = member > 0;
        kernels.applyEpilogue(of(member) + start, total + start, rows.size(), columns,
                              member == m_members - 1 ? epilogue : Epilogue{member > 0});
    }
}

float* floatsOf(const at::Tensor* tensor) {
    return tensor && tensor->defined() ? static_cast<float*>(tensor->mutable_data_ptr()) : nullptr;
}

void makeDense(at::Tensor* tensor, MemoryLayout layout) {
    if (tensor)
        denseValues(tensor, tensor, layout);
}

const float* denseValues(const at::Tensor* tensor, at::Tensor* copy, MemoryLayout layout) {
    const auto format =
        layout == MemoryLayout::ChannelsLast ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    return floatsOf(tensor->is_contiguous(format) ? tensor : &(*copy = tensor->contiguous(format)));
}

void sumColumns(const Kernels& kernels, const float* matrix, std::int64_t rows, std::int64_t columns, float* sums,
                bool accumulate) {
    const float one = 1;
    kernels.multiply({.rows = 1,
                      .columns = columns,
                      .depth = rows,
                      .a = &one,
                      .step = 0,
                      .b = matrix,
                      .bStride = columns,
                      .c = sums,
                      .epilogue = {accumulate}});
}

} // namespace cairn
