#pragma once

#include "core/checkpoint/weights.h"

namespace cairn {

/// Writes safetensors if `out` ends in .safetensors, and otherwise a state dict as `torch.save` does.
/// Names, order and dtypes stay as they are.
void saveWeights(const Path& out, const StateDict& weights);

enum class Keep { Everything, TensorsOnly };

/// The same for a file's weights, so that PyTorch loads them as it did there: with their other entries, their types and
/// the memory that they share. Throws an Error that names what cannot be kept, unless only the tensors are wanted.
void convertWeights(const Path& out, const WeightSet& set, Keep keep);

} // namespace cairn
