#pragma once

#include "core/base/file.h"
#include "core/train/metrics.h"

#include <vector>

namespace cairn {

/// Epochs in rising order.
using History = std::vector<EpochMetrics>;

std::string metricsHeader(bool withAccuracy);
/// One line, whose numbers read back exactly.
std::string metricsLine(const EpochMetrics& metrics, bool withAccuracy);
std::string formatMetrics(std::span<const EpochMetrics> history, bool withAccuracy);

/// An absent file is an empty history, and a last line that a crash cut short is passed over.
History readMetrics(const Path& file);
/// About `count` evenly spaced epochs and the last, found without reading the rest. Damaged lines are passed over.
History sampleMetrics(const Path& file, std::size_t count);

/// Null if the history has no such epoch.
const EpochMetrics* findEpoch(std::span<const EpochMetrics> history, std::int64_t epoch);
/// Drops the epochs after this one.
void trimAfter(History& history, std::int64_t epoch);

} // namespace cairn
