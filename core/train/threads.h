#pragma once

#include <cstdint>

namespace cairn {

class Network;

/// One thread for small steps, where waking a second costs more than it saves.
int threadsFor(const Network& network, std::int64_t batchRows);

} // namespace cairn
