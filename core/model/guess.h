#pragma once

#include "core/base/array.h"

namespace cairn {

/// A network with the keys and shapes of `state`. What a state dict cannot tell (activations, pooling, padding) is
/// guessed, and marked by a comment. `input` is the shape of the user's rows, if known.
/// Throws an Error that says why, if the notation cannot express the file.
std::string guessNetwork(const StateDict& state, const Shape& input = {});

} // namespace cairn
