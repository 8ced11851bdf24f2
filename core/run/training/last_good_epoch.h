#pragma once

#include "core/run/training/session.h"

namespace cairn {

/// The epoch that a run stands at once its session has ended. For one that diverged, that is the last before with a
/// finite validation loss, or 0.
std::int64_t lastGoodEpoch(const SessionStatus& ended, const History& history);

} // namespace cairn
