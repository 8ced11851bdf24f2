#include "core/analysis/scoring/linear_model.h"

#include "core/base/array.h"
#include "core/base/lists.h"
#include "core/data/splitting/units.h"
#include "core/train/engine_library.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

/// As many as can be fitted in about half a second, drawn at random.
std::vector<std::int64_t> affordableRows(const Samples& fit, std::int64_t classes) {
    const auto width = static_cast<double>(elementCount(fit.input().rowShape));
    const double most = classes > 0 ? 1.2e8 / ((width + 30) * static_cast<double>(classes + 8))
                                    : std::max(4e9 / (width * width), std::sqrt(4e9 / width));
    std::vector<std::int64_t> rows = rowsInOrder(fit.rows);
    if (const auto kept = static_cast<std::int64_t>(std::clamp(most, 300.0, 2e5)); kept < fit.rows) {
        std::ranges::nth_element(rows, rows.begin() + kept, {}, scrambled);
        rows.resize(kept);
    }
    return rows;
}

/// With its inputs side by side, as one of floats.
Samples flattened(const Samples& samples) {
    if (samples.inputs.size() == 1 && samples.input().dtype == DType::Float32)
        return samples;
    std::int64_t width = 0;
    for (const Field& input : samples.inputs)
        width += elementCount(input.rowShape);
    std::vector<float> all(samples.rows * width);
    std::int64_t start = 0;
    for (const Field& input : samples.inputs) {
        const std::int64_t size = elementCount(input.rowShape);
        std::vector<float> values = Array(input.storedDtype(), {samples.rows, size}, input.values).floats();
        for (std::int64_t at = 0; input.isPixels() && at < std::ssize(values); ++at) {
            const std::int64_t channel = at % size / (size / input.rowShape[0]);
            values[at] = input.pixelLevels[256 * channel + static_cast<std::int64_t>(values[at])];
        }
        for (std::int64_t row = 0; row < samples.rows; ++row)
            std::copy_n(values.begin() + row * size, size, all.begin() + row * width + start);
        start += size;
    }
    return {samples.rows, {{"x", {width}, Bytes::own(std::move(all))}}, samples.target};
}

} // namespace

bool suitsLinearModel(const Samples& samples) {
    return std::ranges::count(samples.inputs, DType::Int64, &Field::dtype) == 0;
}

LinearOutputs predictLinearly(const Samples& fit, const Samples& scored, std::int64_t classes,
                              const Progress& progress) {
    const Samples flat = flattened(fit);
    const std::vector<std::int64_t> rows = affordableRows(flat, classes);
    return {engine().predictLinearly(flat, rows, flattened(scored), classes, progress), std::ssize(rows)};
}

} // namespace cairn
