#pragma once

#include "core/analysis/loading/weight_file.h"

namespace cairn {

/// The scripts and notebooks in the checkpoint's folder that seem to define a network. Those that name the most of its
/// layers come first. It only looks at their words, so it is quick.
std::vector<Path> sourcesBeside(const WeightFile& file);

} // namespace cairn
