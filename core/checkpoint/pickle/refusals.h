#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/pickle/graph.h"

namespace cairn {

/// Whether `torch.load(weights_only=True)` accepts this "module.name".
bool isAllowedGlobal(std::string_view global);
/// Adds what PyTorch 2.14's weights-only unpickler would stop at in this pickle, unless it is already there.
void addRefusals(const PickleGraph& graph, std::vector<Refusal>& refusals);

} // namespace cairn
