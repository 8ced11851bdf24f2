#pragma once

#include "core/data/source.h"
#include "core/experiment/experiment.h"

namespace cairn {

/// The experiment on other data, without all that was settled for the old. Going from a table to images or back, it
/// also starts afresh with a network for that kind. A relative `source` is taken from the current folder.
Experiment withNewData(Experiment experiment, const std::string& source);
/// The experiment with another target, which leaves to Cairn again whatever was settled for the old one.
Experiment withNewTarget(Experiment experiment, const std::string& column);
/// The target that `spec` names, or else the likeliest column of the user's table. Images and built-in data need none.
std::string suggestTarget(const DataSpec& spec, const Source& source);

} // namespace cairn
