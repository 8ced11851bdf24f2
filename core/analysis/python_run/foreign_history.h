#pragma once

#include "core/base/value.h"
#include "core/run/metrics_file.h"

#include <optional>

namespace cairn {

/// The history lists of a checkpoint that have one number for each of its epochs.
History historyIn(const Value& root, std::int64_t epochs);

struct StoredBest {
    std::string key;
    /// An accuracy is a fraction.
    double value = 0;
    /// As the script counts it.
    std::optional<std::int64_t> epoch;
    /// Empty where the key does not say what was measured.
    std::optional<Monitor> monitor;
};

/// The best score that a script or Lightning has noted; of several, the one that `monitor` follows.
std::optional<StoredBest> bestIn(const Value& root, Monitor monitor);

} // namespace cairn
