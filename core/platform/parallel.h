#pragma once

#include "core/base/progress.h"

namespace cairn {

int availableCores();

/// Calls `work` with every index below `count`, on `threads` threads, and reports from the calling thread. Of several
/// failures it rethrows the one with the lowest index, so that the message does not depend on timing.
void forEachInParallel(std::int64_t count, const Progress& progress, const std::function<void(std::int64_t)>& work,
                       int threads = availableCores());

} // namespace cairn
