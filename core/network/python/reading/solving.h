#pragma once

#include "core/base/value.h"

namespace cairn::python {

/// What a checkpoint says about the network that it came from.
struct CheckpointFacts {
    StateDict tensors;
    /// The settings that it has stored, such as Lightning's hyperparameters, by name.
    std::vector<std::pair<std::string, Value>> settings;
    /// The number of outputs is left for the data to say, as fine-tuning needs.
    bool leavesOutputsOpen = false;
};

/// The keyword arguments that a network's text spells out as plain values.
std::vector<std::pair<std::string, Value>> argumentsIn(std::string_view text);

/// A network's text, with the class whose keys fit and the sizes that the shapes tell, and a note on those. What the
/// text gives stays. Throws an Error that asks for what the shapes cannot tell.
std::string solvedFor(std::string_view text, const CheckpointFacts& checkpoint);

} // namespace cairn::python
