#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cairn {

/// In numeric order if all are numbers, and otherwise in the order of their bytes, as Python sorts.
std::vector<std::string> sortedLabels(std::vector<std::string> labels);

/// For each of a column's `labels`, its position among `known`, or -1. With `respelt`, a label also stands for the one
/// known label that differs as a spreadsheet would make it differ: 1.0 for 1, 1234 for 01234, TRUE for True.
std::vector<std::int64_t> positionsAmong(std::span<const std::string> known, std::span<const std::string> labels,
                                         bool respelt);

} // namespace cairn
