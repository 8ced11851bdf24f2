#pragma once

#include "core/matching/repair.h"

namespace cairn {

/// The repair that computes, as PyTorch does in evaluation, each tensor that pruning, weight_norm or spectral_norm
/// has stored in parts. Empty if the file has none.
std::optional<Repair> foldingRepair(const StateDict& file);

} // namespace cairn
