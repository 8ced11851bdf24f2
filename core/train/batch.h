#pragma once

#include "core/base/samples.h"
#include "core/train/recipe.h"

namespace cairn {

/// How many different ways `augmentation` can change an image.
std::int64_t variationCount(const Augmentation& augmentation);

/// Copies the given rows into `batch` as floats. With augmentation, `variations` picks one change for each row.
void gatherRows(const Samples& samples, std::span<const std::int64_t> rows, float* batch,
                const Augmentation& augmentation = {}, std::span<const std::int64_t> variations = {});

} // namespace cairn
