#pragma once

#include "core/analysis/load_report.h"

namespace cairn {

/// Scores the load on validation rows beside the untrained network and any stored loss. Where the file does not
/// record them, it also tries other activations and the common image scalings. The findings go into `report`.
void runTrials(const WeightFile& file, const Objective& objective, const Dataset& data, std::int64_t seed,
               LoadReport& report, const Progress& progress);

/// "loss 0.4412", or "loss 0.0931, accuracy 98.00%"
std::string describeScore(const Score& score);

} // namespace cairn
