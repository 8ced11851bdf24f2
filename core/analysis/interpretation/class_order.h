#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cairn {

/// For each class, the output that is most often the largest in its rows, and no output twice. `outputs` has those
/// that are settled already, and -1 for the others. A class that no row speaks for keeps its position, if that is free.
std::vector<std::int64_t> likeliestOutputs(std::span<const float> probabilities, std::span<const double> classOfRow,
                                           std::vector<std::int64_t> outputs);

} // namespace cairn
