#include "core/train/feed.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/index_select.h>
#include <ATen/ops/take.h>

namespace cairn {
namespace {

at::Tensor copyTo(at::Device device, const void* values, const Shape& shape, at::ScalarType type) {
    return at::from_blob(const_cast<void*>(values), shape, type).to(device, type, false, true);
}

} // namespace

struct Feed::Resident {
    at::Tensor rows;
    at::Tensor order;
    /// For images: what each channel's bytes stand for, and where each channel's 256 begin.
    at::Tensor levels;
    at::Tensor channels;
};

Feed::Feed(const Samples& samples, const at::Tensor* resident, const Augmentation& augmentation)
    : m_samples(samples), m_augmentation(augmentation) {
    if (!resident || augmentation.any() || !samples.packed.empty())
        return;
    const at::Device device = resident->device();
    const std::int64_t levels = std::ssize(samples.pixelLevels);
    Shape shape = samples.rowShape;
    shape.insert(shape.begin(), samples.rows);
    m_resident = std::make_unique<Resident>(
        Resident{copyTo(device, samples.inputs.data(), shape, levels > 0 ? at::kByte : at::kFloat)});
    if (levels == 0)
        return;
    m_resident->levels = copyTo(device, samples.pixelLevels.data(), {levels}, at::kFloat);
    m_resident->channels = at::arange(0, levels, 256, at::TensorOptions(at::kLong).device(device)).view({-1, 1, 1});
}

Feed::~Feed() = default;

void Feed::setOrder(std::vector<std::int64_t> order, std::vector<std::int64_t> variations) {
    m_order = std::move(order);
    m_variations = std::move(variations);
    if (m_resident)
        m_resident->order = copyTo(m_resident->rows.device(), m_order.data(), {std::ssize(m_order)}, at::kLong);
}

void Feed::fill(std::int64_t first, at::Tensor& batch) const {
    const std::int64_t count = batch.size(0);
    if (m_resident) {
        const at::Tensor chosen = m_resident->order.narrow(0, first, count);
        if (m_resident->levels.defined())
            at::take_out(batch, m_resident->levels, m_resident->channels.add(m_resident->rows.index_select(0, chosen)));
        else
            at::index_select_out(batch, m_resident->rows, 0, chosen);
        return;
    }
    const at::Tensor host = batch.is_cpu() ? batch : at::empty(batch.sizes());
    gatherRows(m_samples, std::span(m_order).subspan(first, count), host.mutable_data_ptr<float>(), m_augmentation,
               std::span(m_variations).subspan(m_variations.empty() ? 0 : first));
    if (!batch.is_cpu())
        batch.copy_(host);
}

} // namespace cairn
