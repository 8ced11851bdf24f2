#pragma once

#include "core/base/samples.h"
#include "core/data/arrays/input_array.h"
#include "core/data/selection.h"

namespace cairn {

/// A field for each of `inputs`.
std::vector<Field> encodeArrays(const Selection& selection, std::span<const InputArray> inputs);

} // namespace cairn
