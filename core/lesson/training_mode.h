#pragma once

#include "core/analysis/loading/loaded_model.h"

namespace cairn {

/// The forward pass of a script that forgot `eval()`. It is a deliberate fault, and only lessons link it.
Inference inferInTrainingMode(const LoadedModel& model, const Samples& samples, std::int64_t seed);

} // namespace cairn
