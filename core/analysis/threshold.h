#pragma once

#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// From "fraud=0.2". Throws an Error unless it names one of exactly two classes, and a probability.
Threshold parseThreshold(std::string_view text, const std::vector<std::string>& classes);
/// "It says 'fraud' where that has a probability of 0.2 or more."
std::string describeThreshold(const Threshold& threshold, const std::vector<std::string>& classes);

/// A class's index for each pair of probabilities.
std::vector<double> classesBy(const Threshold& threshold, std::span<const float> probabilities);

/// Saves it in one of Cairn's checkpoint files, so that it goes wherever the file does; or takes it out.
/// Throws an Error if the file no longer holds `weights`, or its run is being written.
void storeThreshold(const Path& file, const StateDict& weights, const std::optional<Threshold>& threshold);

} // namespace cairn
