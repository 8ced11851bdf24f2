#include "core/base/samples.h"

#include "core/base/text.h"
#include "core/platform/memory.h"

#include <algorithm>

namespace cairn {

void Samples::unpackRow(std::int64_t row, float* out) const {
    std::int64_t width = rowShape[0];
    for (const Packed& category : packed)
        width -= category.levels - 1;
    const float* const stored = reinterpret_cast<const float*>(inputs.data()) + row * width;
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

Bytes Samples::unpacked() const {
    if (packed.empty())
        return inputs;
    const std::int64_t width = rowShape[0];
    requireMemory(static_cast<double>(rows) * static_cast<double>(width) * sizeof(float),
                  concat(counted(rows, "row"), " of ", counted(width, "input")),
                  "Put the columns with the most categories in data.ignore.");
    std::vector<float> all(rows * width);
    for (std::int64_t row = 0; row < rows; ++row)
        unpackRow(row, all.data() + row * width);
    return Bytes::own(std::move(all));
}

} // namespace cairn
