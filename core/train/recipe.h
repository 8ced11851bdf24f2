#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

/// Random changes to the fit images, drawn afresh each epoch.
struct Augmentation {
    /// Mirror half of them.
    bool flip = false;
    /// Pad with this many black pixels on each side, and crop back to size at a random place.
    std::int64_t cropPadding = 0;

    bool any() const { return flip || cropPadding > 0; }
    bool operator==(const Augmentation&) const = default;
};

/// All that decides what one epoch does to a network, besides the data and the seed.
struct Recipe {
    std::string optimizer = "Adam(lr=1e-3)";
    /// Empty for none.
    std::string scheduler;
    /// Empty for the one that fits the task and the network's last layer.
    std::string loss;
    /// Empty for the whole of the fit rows, in order.
    std::optional<std::int64_t> batchSize = 64;
    bool dropLast = false;
    /// As `clip_grad_norm_` and `clip_grad_value_`.
    std::optional<double> clipNorm;
    std::optional<double> clipValue;
    std::vector<std::string> freeze;
    Augmentation augmentation;
    /// 0 to choose from the size of a step.
    int threads = 0;

    bool operator==(const Recipe&) const = default;
};

} // namespace cairn
