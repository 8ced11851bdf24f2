#pragma once

#include "core/base/array.h"
#include "core/network/network.h"

namespace cairn {

/// The keys of the tensors that have one row for each output: those of the last layer with a width, and of any behind.
std::vector<std::string> headKeys(const Network& network);

/// `state` with a head in which class i has the row that class `sources[i]` has in `from`, or keeps its own for -1.
/// Throws an Error if the network's outputs do not come from such rows alone.
StateDict withHeadRows(const Network& network, StateDict state, const StateDict& from,
                       std::span<const std::int64_t> sources);

} // namespace cairn
