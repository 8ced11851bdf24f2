#pragma once

#include "core/base/array.h"

namespace cairn {

struct GuessedNetwork {
    /// What a state dict cannot tell (activations, pooling, padding, strides) is marked by a comment.
    std::string text;
    /// The images that it needs. Empty if it has no convolution.
    Shape input;
    /// "strides (2, 2), padding (1, 1), pools (1, 1)", with a number for each convolution.
    std::string geometry;
};

/// The layers that a guess puts between those with weights.
struct GuessStyle {
    std::string activation = "ReLU";
    std::string pool = "MaxPool2d";
};

/// Networks with the keys and shapes of `state`, the likeliest first. `input` is the shape of the user's rows, if
/// known. Throws an Error that says why, if the notation cannot express the file.
std::vector<GuessedNetwork> guessNetworks(const StateDict& state, const Shape& input = {},
                                          const GuessStyle& style = {});

/// A sentence on what no guess can know about this file.
std::string limitsOfGuess(const StateDict& state);

} // namespace cairn
