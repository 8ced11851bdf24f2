#pragma once

#include "core/base/value.h"
#include "core/run/storage/metrics_file.h"

#include <optional>

namespace cairn {

/// Whether two programs computed the same number. Theirs differ in the last digits.
inline bool areClose(double a, double b, double share = 1e-4) {
    return std::abs(a - b) <= share * std::abs(b);
}

/// Whether the checkpoint has a list of losses or accuracies of this length.
bool hasHistoryOf(const Value& root, std::int64_t epochs);

struct StoredHistory {
    History epochs;
    /// The lists that do not end at what the weights score, and so are of other rows or in other units.
    std::vector<std::string> leftOut;
};

/// The lists that have one number for each epoch. `validation` is what the checkpoint's weights score.
StoredHistory historyIn(const Value& root, std::int64_t epochs, const Score& validation);

struct StoredBest {
    std::string key;
    /// An accuracy is a fraction.
    double value = 0;
    /// As the script counts it.
    std::optional<std::int64_t> epoch;
    /// Empty unless it is one of Cairn's measures, and not said to be of the fit or the test rows.
    std::optional<Monitor> monitor;
};

/// The best score that a script or Lightning has noted; of several, the one that `monitor` follows.
std::optional<StoredBest> bestIn(const Value& root, Monitor monitor);

} // namespace cairn
