#pragma once

#include "core/base/value.h"

#include <optional>

namespace cairn {

/// The notation for a whole pickled nn.Sequential, read as data. Empty for anything else, or if it has a layer that
/// Cairn lacks: only a Sequential's order of layers is also its forward pass.
std::optional<std::string> pickledNetwork(const Value& module);

} // namespace cairn
