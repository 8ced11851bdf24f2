#pragma once

#include "core/checkpoint/checkpoint.h"

#include <optional>

namespace cairn {

struct WeightSet {
    /// Empty for the root, else a dotted path such as "model" or "ema.state_dict".
    std::string location;
    StateDict tensors;
    /// The dict or module that they came from.
    Value source;
};

/// The state dicts and whole modules in a file, wherever they sit, without optimizer and random state.
/// Only if there are none do other groups of tensors count.
std::vector<WeightSet> findWeightSets(const Checkpoint& checkpoint);

/// The set at `location`, where "." also means the root, or else the only one. Throws an Error that lists the choices.
WeightSet chooseWeights(const Checkpoint& checkpoint, const std::optional<std::string>& location);

/// Whether a state dict's key ends as those of PyTorch's own layers do: "fc.weight", "bias_hh_l0".
bool isParameterName(std::string_view key);

} // namespace cairn
