#include "core/base/samples.h"

#include <algorithm>

namespace cairn {

std::span<const float> Field::floats() const {
    return {reinterpret_cast<const float*>(values.data()), values.size() / sizeof(float)};
}

void Field::unpackRow(std::int64_t row, float* out) const {
    std::int64_t width = rowShape[0];
    for (const Packed& category : packed)
        width -= category.levels - 1;
    const float* const stored = floats().data() + row * width;
    const float* next = stored;
    for (const auto& [position, levels] : packed) {
        out = std::copy(next, stored + position, out);
        std::fill_n(out, levels, 0.0F);
        if (const auto level = static_cast<std::int64_t>(stored[position]); level >= 0)
            out[level] = 1;
        out += levels;
        next = stored + position + 1;
    }
    std::copy(next, stored + width, out);
}

Samples Samples::of(const Shape& rowShape, std::vector<float> inputs, std::vector<float> targets) {
    Samples samples{std::ssize(inputs) / elementCount(rowShape)};
    samples.inputs.push_back({"x", rowShape, Bytes::own(std::move(inputs))});
    if (!targets.empty())
        samples.setTargets(std::move(targets));
    return samples;
}

} // namespace cairn
