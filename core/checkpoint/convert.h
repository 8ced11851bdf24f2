#pragma once

#include "core/base/array.h"
#include "core/base/file.h"

namespace cairn {

/// Writes safetensors if `out` ends in .safetensors, and otherwise a state dict as `torch.save` does.
/// Names, order and dtypes stay as they are.
void saveWeights(const Path& out, const StateDict& weights);

} // namespace cairn
