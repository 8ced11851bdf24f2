#pragma once

#include "core/platform/file.h"
#include "core/train/metrics.h"

#include <vector>

namespace cairn {

/// Epochs in rising order.
using History = std::vector<EpochMetrics>;

/// Each has the columns of the one before, and more.
enum class MetricColumns { Losses, Accuracies, Auc };

std::string metricsHeader(MetricColumns columns);
/// One line, whose numbers read back exactly.
std::string metricsLine(const EpochMetrics& metrics, MetricColumns columns);
std::string formatMetrics(std::span<const EpochMetrics> history, MetricColumns columns);

/// An absent file is an empty history, and a last line that a crash cut short is passed over.
History readMetrics(const Path& file);
/// About `count` evenly spaced epochs and the last, found without reading the rest. Damaged lines are passed over.
History sampleMetrics(const Path& file, std::size_t count);

/// Null if the history has no such epoch.
const EpochMetrics* findEpoch(std::span<const EpochMetrics> history, std::int64_t epoch);
/// Drops the epochs after this one.
void trimAfter(History& history, std::int64_t epoch);

} // namespace cairn
