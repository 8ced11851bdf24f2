#include "core/analysis/scoring/linear_model.h"

#include "core/base/lists.h"
#include "core/data/splitting/units.h"
#include "core/train/engine_library.h"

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

} // namespace

LinearOutputs predictLinearly(const Samples& fit, const Samples& scored, std::int64_t classes,
                              const Progress& progress) {
    const std::vector<std::int64_t> rows = affordableRows(fit, classes);
    return {engine().predictLinearly(fit, rows, scored, classes, progress), std::ssize(rows)};
}

} // namespace cairn
