#pragma once

#include "core/analysis/model.h"

namespace cairn {

/// The forward pass of a script that forgot `eval()`. It is a deliberate fault, and only lessons link it.
Judgement judgeInTrainingMode(const Model& model, const Samples& samples, std::int64_t seed);

} // namespace cairn
