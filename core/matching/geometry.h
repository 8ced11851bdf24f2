#pragma once

#include "core/base/shape.h"

namespace cairn {

/// What a state dict does not say about its convolutions. Each mask has one bit for each, from the first.
struct Geometry {
    std::uint64_t padded = 0;
    /// With a stride of 2.
    std::uint64_t strided = 0;
    /// Followed by a 2×2 pool.
    std::uint64_t pooled = 0;
    /// Each channel is averaged to one value at the end.
    bool averaged = false;
    /// The images under which it adds up.
    Shape input;
};

constexpr bool hasBit(std::uint64_t mask, std::size_t position) {
    return (mask >> (position % 64) & 1) != 0;
}

/// The sides that networks for images of this many channels are usually made for.
std::vector<std::int64_t> commonSides(std::int64_t channels);

/// The likeliest few under which convolutions with these weights leave `features` values, or any number if that is 0.
/// Those for `input`, the shape of the user's images if known, come first.
std::vector<Geometry> likelyGeometries(const std::vector<Shape>& weights, std::int64_t features, const Shape& input);

} // namespace cairn
