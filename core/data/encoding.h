#pragma once

#include "core/base/samples.h"
#include "core/data/preprocessing.h"
#include "core/data/selection.h"

namespace cairn {

/// The rows as a network takes them, without targets. Categories that the fit rows never showed go into `notes`.
Samples encodeInputs(const Selection& selection, const Preprocessing& preprocessing, std::vector<std::string>& notes);

/// The same with their targets, which a table has in the column `target`. Throws an Error for a class that the network
/// does not have.
Samples encodeRows(const Selection& selection, const Preprocessing& preprocessing, const std::string& target,
                   std::vector<std::string>& notes);

/// What the 256 bytes of each channel stand for, rounded as torchvision's ToTensor and Normalize round them.
std::vector<float> pixelLevels(std::span<const Scaling> channels);

} // namespace cairn
