#include "core/train/threads.h"

#include "core/network/network.h"
#include "core/platform/parallel.h"

namespace cairn {

int threadsFor(const Network& network, std::int64_t batchRows) {
    constexpr double workPerThread = 2e6;
    constexpr double workPerUpdate = 30;
    constexpr int mostThreads = 16;
    const double work = network.multiplicationsPerRow() * static_cast<double>(batchRows) +
                        workPerUpdate * static_cast<double>(network.count(Entry::Role::Parameter));
    return static_cast<int>(std::clamp<double>(work / workPerThread, 1, std::min(availableCores(), mostThreads)));
}

} // namespace cairn
