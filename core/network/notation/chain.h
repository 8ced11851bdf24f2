#pragma once

#include "core/network/network.h"

namespace cairn {

/// The front end for the chain notation, with the arguments of Network's constructor. Rows of three sizes are images.
TracedNetwork traceChain(std::vector<Call> calls, const Shape& input, std::int64_t outputs, const TraceMode& mode);

/// The container that is the network itself: the one that is written around everything, or else a new one.
Call outermostCall(std::vector<Call> calls);

} // namespace cairn
