#include "core/train/row_values.h"

#include <algorithm>

namespace cairn {

RowValues::RowValues(std::int64_t width, std::vector<float> held)
    : m_width(width), m_held(std::make_shared<const std::vector<float>>(std::move(held))) {}

bool RowValues::canHold(const Samples& samples, std::int64_t width) {
    constexpr std::size_t negligibleBytes = 16 << 20;
    return width <= 2 ||
           samples.rows * width * sizeof(float) <= std::max(negligibleBytes, samples.input().values.size());
}

void RowValues::forEachBlock(const Take& take) const {
    if (m_held)
        take(*m_held);
    else if (m_produce)
        m_produce(take);
}

RowValues RowValues::changed(std::int64_t width,
                             std::function<std::vector<float>(std::span<const float>)> change) const {
    if (m_held)
        return {width, change(*m_held)};
    return {width, [source = *this, change = std::move(change)](const Take& take) {
                source.forEachBlock([&](std::span<const float> block) { take(change(block)); });
            }};
}

std::vector<float> RowValues::all() const {
    std::vector<float> values;
    forEachBlock([&](std::span<const float> block) { values.insert(values.end(), block.begin(), block.end()); });
    return values;
}

} // namespace cairn
