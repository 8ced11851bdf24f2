#pragma once

#include "core/network/network.h"

namespace cairn {

/// Sentences on where two networks would compute something else from the same tensors, in evaluation mode. Names,
/// nesting and the sizes of the tensors do not count.
std::vector<std::string> computesDifferently(const Network& stored, const Network& chosen);

} // namespace cairn
