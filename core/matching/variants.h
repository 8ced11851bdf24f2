#pragma once

#include "core/matching/guess.h"
#include "core/network/network.h"

namespace cairn {

/// A network that has the same keys and shapes as another, and computes something else.
struct NetworkVariant {
    enum class Kind { Activation, Pools, Geometry, Norms };

    Kind kind = Kind::Activation;
    std::string text;
    /// "Tanh as the activation"
    std::string change;
    /// One rectifier for another, which may well suit a briefly trained network a little better than its own.
    bool isNearRelative = false;
};

/// With other activations, with one where there is none, with the other kind of pool, and with each norm on the other
/// side of its activation. The commoner come first.
std::vector<NetworkVariant> variantsOf(const Network& network);

/// Whether it pools its last maps to a fixed size, so that its weights do not settle the size of its images.
bool takesAnySize(const Network& network);

/// Its first activation and pool, for guesses that are to differ from it only in their geometry.
GuessStyle styleOf(const Network& network);

} // namespace cairn
