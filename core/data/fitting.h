#pragma once

#include "core/data/preprocessing.h"
#include "core/data/selection.h"

namespace cairn {

/// Throws an Error for settings that are for the other kind of data, or that name a column which is not there.
void requireSuitableSettings(const Part& part, const DataSpec& spec);

/// What data.mean and data.std say, for each of `count` things.
std::vector<Scaling> givenScalings(const DataSpec& spec, std::int64_t count, std::string_view thing);

/// Learns the scaling, filling and one-hot levels from the fit rows alone. What is left out goes into `notes`.
Preprocessing fitPreprocessing(const Selection& fit, const DataSpec& spec, const std::vector<std::string>& classes,
                               std::vector<std::string>& notes);

} // namespace cairn
