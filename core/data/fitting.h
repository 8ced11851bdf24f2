#pragma once

#include "core/data/preprocessing.h"
#include "core/data/split.h"

namespace cairn {

/// Learns the scaling, filling and one-hot levels from the fit rows alone. Only the names of the classes come from
/// the whole of the fit rows' table. What is left out or assumed goes into `notes`.
Preprocessing fitPreprocessing(const Selection& fit, const DataSpec& spec, std::vector<std::string>& notes);

} // namespace cairn
