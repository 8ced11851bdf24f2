#include "core/run/training/last_good_epoch.h"

#include <cmath>
#include <ranges>

namespace cairn {

std::int64_t lastGoodEpoch(const SessionStatus& ended, const History& history) {
    if (ended.ending != Ending::Diverged)
        return ended.epoch;
    for (const EpochMetrics& metrics : history | std::views::reverse)
        if (metrics.epoch < ended.epoch && std::isfinite(metrics.validation.loss))
            return metrics.epoch;
    return 0;
}

} // namespace cairn
