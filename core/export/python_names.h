#pragma once

#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// Renames the layers whose names an nn.Module keeps for itself, such as `training`, in the network, the weights and
/// the frozen layers. Returns a note for each.
std::vector<std::string> renameReservedLayers(RunCheckpoint& checkpoint);

} // namespace cairn
