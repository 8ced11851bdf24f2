#include "core/engine/training/feed.h"

#include "core/base/lists.h"
#include "core/engine/plan.h"
#include "core/engine/scalar_type.h"
#include "core/engine/training/batch.h"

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

struct ResidentField {
    /// Undefined for a field that stays on the processor.
    at::Tensor rows;
    /// For images: what each channel's bytes stand for, and where each channel's 256 begin.
    at::Tensor levels;
    at::Tensor channels;
};

ResidentField moveTo(at::Device device, const Field& field, std::int64_t rows) {
    ResidentField moved{copyTo(device, field.values.data(), TensorType::batchOf(rows, field.rowShape).shape,
                               scalarTypeOf(field.storedDtype()))};
    if (const std::int64_t levels = std::ssize(field.pixelLevels); levels > 0) {
        moved.levels = copyTo(device, field.pixelLevels.data(), {levels}, at::kFloat);
        moved.channels = at::arange(0, levels, 256, at::TensorOptions(at::kLong).device(device)).view({-1, 1, 1});
    }
    return moved;
}

} // namespace

struct Feed::Resident {
    at::Device device;
    std::vector<ResidentField> inputs;
    at::Tensor order;
};

Feed::Feed(const Samples& samples, const at::Tensor* resident, const Augmentation& augmentation)
    : m_samples(samples), m_augmentation(augmentation) {
    if (!resident)
        return;
    m_resident = std::make_unique<Resident>(Resident{resident->device()});
    for (const Field& field : samples.inputs) {
        const bool stays = (field.isPixels() && augmentation.any()) || !field.packed.empty();
        m_resident->inputs.push_back(stays ? ResidentField() : moveTo(resident->device(), field, samples.rows));
    }
}

Feed::~Feed() = default;

void Feed::setOrder(std::vector<std::int64_t> order, std::vector<std::int64_t> variations) {
    m_order = std::move(order);
    m_variations = std::move(variations);
    if (m_resident)
        m_resident->order = copyTo(m_resident->device, m_order.data(), {std::ssize(m_order)}, at::kLong);
}

void Feed::gather(const Field& field, std::int64_t first, std::int64_t count, void* batch) const {
    gatherRows(field, std::span(m_order).subspan(first, count), batch, m_augmentation,
               std::span(m_variations).subspan(m_variations.empty() ? 0 : first));
}

void Feed::fill(std::int64_t first, at::Tensor& batch, std::size_t input) const {
    const std::int64_t count = batch.size(0);
    if (m_resident && m_resident->inputs[input].rows.defined()) {
        const auto& [rows, levels, channels] = m_resident->inputs[input];
        const at::Tensor chosen = m_resident->order.narrow(0, first, count);
        if (levels.defined())
            at::take_out(batch, levels, channels.add(rows.index_select(0, chosen)));
        else
            at::index_select_out(batch, rows, 0, chosen);
        return;
    }
    if (batch.is_cpu())
        return gather(m_samples.inputs[input], first, count, batch.mutable_data_ptr());
    const at::Tensor host = at::empty(batch.sizes(), batch.dtype());
    gather(m_samples.inputs[input], first, count, host.mutable_data_ptr());
    batch.copy_(host);
}

void Feed::fill(std::int64_t first, const Plan& plan, std::span<const std::size_t> inputs) const {
    for (std::size_t i = 0; i < inputs.size(); ++i)
        fill(first, plan.input(i), inputs[i]);
}

void Feed::copyTargets(std::int64_t first, std::int64_t count, float* targets) const {
    gather(m_samples.target.value(), first, count, targets);
}

std::vector<std::size_t> inputsFor(const Graph& graph, const Samples& samples) {
    return mapped(graph.inputs, [&](ValueId input) -> std::size_t {
        const auto& [type, source, name] = graph.values[input];
        const auto field = std::ranges::find(samples.inputs, name, &Field::name);
        if (field == samples.inputs.end() || field->rowShape != type.row() || field->dtype != type.dtype)
            throw Error("The network takes ", inQuotes(name), " as ", dtypeName(type.dtype), ' ',
                        formatOpenShape(type.row()), ", and the data has no such input.");
        return field - samples.inputs.begin();
    });
}

} // namespace cairn
