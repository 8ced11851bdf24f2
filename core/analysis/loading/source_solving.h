#pragma once

#include "core/analysis/loading/weight_file.h"

namespace cairn {

/// Python source, with the class and the arguments that fit the file. A chain comes back as it is. `withData` leaves
/// the number of outputs for the data to say. Throws an Error that asks for what the file cannot tell.
std::string solvedNetwork(const std::string& network, const WeightFile& file, bool withData);

} // namespace cairn
