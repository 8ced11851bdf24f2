#include "core/engine/plan.h"

#include "core/engine/weights.h"
#include "core/network/network.h"

#include <ATen/ops/empty.h>

namespace cairn {
namespace {

at::Tensor emptyBatch(const Weights& weights, std::int64_t rows, Shape shape, at::MemoryFormat format) {
    shape.insert(shape.begin(), rows);
    return at::empty(shape, weights.learning().options(), format);
}

} // namespace

Plan::Plan(const Network& network, Weights& weights, std::int64_t rows, const at::Generator* noise,
           const UpdateStep* update)
    : m_weights(weights),
      m_rows(rows),
      m_noise(noise),
      m_update(update),
      m_leftToUpdate{{0, weights.learning().numel()}},
      m_recordable(weights.isOnGpu()),
      m_input{slot()} {
    *m_input.value = emptyBatch(weights, rows, network.input(), at::MemoryFormat::Contiguous);
    m_output = network.root().plan(*this, m_input);
}

Plan::~Plan() = default;

void Plan::forward() {
    m_draws.run(false);
    m_forward.run(m_recordable);
}

void Plan::backward() {
    m_backward.run(m_recordable);
}

at::Tensor* Plan::gradientOf(const std::string& key) const {
    return training() ? m_weights.gradient(key) : nullptr;
}

Plan::OwnUpdate Plan::takeOverUpdate(const std::string& key) {
    if (!m_update)
        return {};
    const at::Tensor& parameter = m_weights.tensor(key);
    const Range taken{parameter.storage_offset(), parameter.storage_offset() + parameter.numel()};
    const auto around = std::ranges::find_if(
        m_leftToUpdate, [&](Range range) { return range.first <= taken.first && taken.end <= range.end; });
    const Range after{taken.end, std::exchange(around->end, taken.first)};
    m_leftToUpdate.insert(around + 1, after);
    return {m_update, taken.first};
}

at::Tensor* Plan::slot() {
    return m_tensors.emplace_back(std::make_unique<at::Tensor>()).get();
}

at::Tensor* Plan::buffer(const Shape& row) {
    at::Tensor* const tensor = slot();
    *tensor = emptyBatch(m_weights, m_rows, row,
                         row.size() == 3 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous);
    return tensor;
}

Signal Plan::bufferedSignal(const Shape& row, bool needsGradient) {
    return {.value = buffer(row), .gradient = needsGradient ? buffer(row) : nullptr, .disposable = true};
}

} // namespace cairn
