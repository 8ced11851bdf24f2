#include "core/engine/fusion/operands.h"

#include "core/engine/weights.h"

#include <ATen/ops/zeros.h>

namespace cairn {

Operands::Operands(const Layer& layer, const Plan& plan)
    : kernels(*plan.weights().kernels()),
      weight(floatsOf(&plan.weights().tensor(layer.key("weight")))),
      bias(floatsOf(&plan.weights().tensor(layer.key("bias")))),
      weightGradient(floatsOf(plan.gradientOf(layer.key("weight")))),
      biasGradient(floatsOf(plan.gradientOf(layer.key("bias")))) {}

// Whole cache lines, so that no two members write to one.
Scratchpad::Scratchpad(Plan& plan, int members, std::int64_t size)
    : m_stride((size + 15) / 16 * 16), m_members(members) {
    m_blocks = floatsOf(&(*plan.slot() = at::zeros({members * m_stride})));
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

void makeDense(at::Tensor* tensor) {
    const auto format = tensor && tensor->dim() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    if (tensor && !tensor->is_contiguous(format))
        *tensor = tensor->contiguous(format);
}

const float* denseValues(const at::Tensor* tensor, at::Tensor* copy) {
    makeDense(&(*copy = *tensor));
    return floatsOf(copy);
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
