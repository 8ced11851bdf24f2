#pragma once

#include "core/base/samples.h"
#include "core/train/recipe.h"

namespace cairn {

/// How many different ways `augmentation` can change an image.
std::int64_t variationCount(const Augmentation& augmentation);

/// Copies the given rows into `batch`, in the field's dtype. For pixels, `variations` may pick one change for each row.
void gatherRows(const Field& field, std::span<const std::int64_t> rows, void* batch,
                const Augmentation& augmentation = {}, std::span<const std::int64_t> variations = {});

} // namespace cairn
