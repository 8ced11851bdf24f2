#include "core/engine/buffers.h"

#include "core/engine/scalar_type.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <map>

namespace cairn {

struct Buffers::Block {
    at::Tensor* tensor;
    TensorType type;
    Shape strides;
    std::int64_t first = std::numeric_limits<std::int64_t>::max();
    std::int64_t last = -1;
    std::size_t storage = 0;

    std::int64_t bytes() const {
        return elementCount(type.shape) * static_cast<std::int64_t>(c10::elementSize(scalarTypeOf(type.dtype)));
    }
};

Buffers::Buffers() = default;
Buffers::~Buffers() = default;

at::Tensor* Buffers::slot() {
    auto tensor = std::make_unique<at::Tensor>();
    at::Tensor* const place = tensor.get();
    m_records[place].tensor = std::move(tensor);
    return place;
}

at::Tensor* Buffers::buffer(const TensorType& type) {
    return buffer(type, type.strides());
}

at::Tensor* Buffers::buffer(const TensorType& type, Shape strides) {
    at::Tensor* const tensor = slot();
    m_records[tensor].block = std::ssize(m_blocks);
    m_blocks.push_back({tensor, type, std::move(strides)});
    return tensor;
}

void Buffers::share(const at::Tensor* view, const at::Tensor* base) {
    m_records.at(view).block = m_records.at(base).block;
}

void Buffers::needAt(const at::Tensor* tensor, std::int64_t moment) {
    if (const std::int64_t index = tensor ? m_records.at(tensor).block : -1; index >= 0) {
        Block& block = m_blocks[index];
        block.first = std::min(block.first, moment);
        block.last = std::max(block.last, moment);
    }
}

void Buffers::allocate(const at::Tensor& beside) {
    std::ranges::stable_sort(m_blocks, {}, &Block::first);
    std::vector<std::int64_t> sizes;
    // The storages in use, by the last moment of that use, and the others by their size.
    std::multimap<std::int64_t, std::size_t> busy;
    std::multimap<std::int64_t, std::size_t> idle;
    for (Block& block : m_blocks) {
        for (; !busy.empty() && busy.begin()->first < block.first; busy.erase(busy.begin()))
            idle.emplace(sizes[busy.begin()->second], busy.begin()->second);
        if (idle.empty()) {
            block.storage = sizes.size();
            sizes.push_back(0);
        } else {
            // The smallest that is large enough, or else the one that has least to grow.
            const auto fitting = idle.lower_bound(block.bytes());
            block.storage = idle.extract(fitting == idle.end() ? std::prev(fitting) : fitting).mapped();
        }
        sizes[block.storage] = std::max(sizes[block.storage], block.bytes());
        busy.emplace(block.last, block.storage);
    }

    std::vector<at::Tensor> storages;
    for (const std::int64_t size : sizes) {
        storages.push_back(at::empty({size}, beside.options().dtype(at::kByte)));
        m_allocatedBytes += size;
    }
    for (const Block& block : std::exchange(m_blocks, {}))
        *block.tensor = storages[block.storage]
                            .narrow(0, 0, block.bytes())
                            .view(scalarTypeOf(block.type.dtype))
                            .as_strided(block.type.shape, block.strides);
}

} // namespace cairn
