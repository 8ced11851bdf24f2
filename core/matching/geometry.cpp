#include "core/matching/geometry.h"

#include "core/base/lists.h"

#include <array>

namespace cairn {
namespace {

constexpr std::size_t mostGeometries = 32;
/// Up to this many convolutions, every mixture of padding, strides and pools is looked at.
constexpr std::size_t fewConvolutions = 4;

/// 0 if a window outgrows the image.
std::int64_t sideAfter(const std::vector<Shape>& weights, const Geometry& geometry, std::size_t axis) {
    std::int64_t side = geometry.input[axis];
    for (std::size_t i = 0; i < weights.size() && side > 0; ++i) {
        const std::int64_t kernel = weights[i][axis + 1];
        const std::int64_t room = side - kernel + (hasBit(geometry.padded, i) ? (kernel - 1) / 2 * 2 : 0);
        side = room < 0 ? 0 : (room / (hasBit(geometry.strided, i) ? 2 : 1) + 1) / (hasBit(geometry.pooled, i) ? 2 : 1);
    }
    return side;
}

/// Where people halve an image: at every convolution, at every second, or where the channels grow.
struct Habits {
    explicit Habits(const std::vector<Shape>& weights)
        : all(weights.size() >= 64 ? ~0ULL : (1ULL << weights.size()) - 1) {
        std::uint64_t widening = 0;
        for (std::size_t i = 1; i < std::min<std::size_t>(weights.size(), 64); ++i)
            widening |= weights[i][0] > weights[i][1] ? 1ULL << i : 0;
        const std::uint64_t last = all ^ all >> 1;
        halvings = {all, all & 0xAAAAAAAAAAAAAAAA, widening >> 1 | last, widening >> 1, widening, widening | 1, 0};
    }

    double oddnessOf(const Geometry& geometry) const {
        const auto place = std::ranges::find(halvings, geometry.pooled | geometry.strided) - halvings.begin();
        const bool isEven = geometry.padded == 0 || geometry.padded == all;
        return (place < std::ssize(halvings) ? 0.1 * static_cast<double>(place) : 1.5) +
               (isEven                 ? 0
                : geometry.padded == 1 ? 1
                                       : 2) +
               (geometry.averaged && geometry.padded == 0 ? 1 : 0) +
               (geometry.strided == 0  ? 0
                : geometry.pooled == 0 ? 0.5
                                       : 2);
    }

    std::uint64_t all;
    std::vector<std::uint64_t> halvings;
};

std::vector<Geometry> allGeometries(const Habits& habits, std::size_t convolutions) {
    const bool areFew = convolutions <= fewConvolutions;
    std::vector<std::uint64_t> masks(std::size_t{1} << std::min<std::size_t>(convolutions, 10));
    std::iota(masks.rbegin(), masks.rend(), 0);
    addNew(masks, habits.halvings);
    std::vector<Geometry> geometries;
    for (const std::uint64_t padded : areFew ? masks : std::vector<std::uint64_t>{0, habits.all, 1})
        for (const std::uint64_t strided : masks)
            for (const std::uint64_t pooled : areFew || strided == 0 ? masks : std::vector<std::uint64_t>{0})
                geometries.push_back({padded, strided, pooled});
    return geometries;
}

} // namespace

std::vector<std::int64_t> commonSides(std::int64_t channels) {
    return channels == 1 ? Shape{28, 32, 48, 64, 128} : Shape{32, 64, 128, 224, 28, 48, 96, 150, 256};
}

std::vector<Geometry> likelyGeometries(const std::vector<Shape>& weights, std::int64_t features, const Shape& input) {
    const std::int64_t channels = weights.front()[1];
    const bool hasInput = input.size() == 3 && input[0] == channels;
    std::vector<Shape> inputs(hasInput ? 1 : 0, input);
    addNew(inputs, mapped(commonSides(channels), [&](std::int64_t side) { return Shape{channels, side, side}; }));
    const Habits habits(weights);
    std::vector<std::pair<double, Geometry>> found;
    for (Geometry geometry : allGeometries(habits, weights.size())) {
        for (std::size_t rank = 0; rank < inputs.size(); ++rank) {
            geometry.input = inputs[rank];
            const std::int64_t area = sideAfter(weights, geometry, 1) * sideAfter(weights, geometry, 2);
            geometry.averaged = features == weights.back()[0] && area > 1;
            if (area == 0 || (features > 0 && !geometry.averaged && area * weights.back()[0] != features))
                continue;
            found.emplace_back(habits.oddnessOf(geometry) + (rank == 0 ? 0 : 1 + 0.2 * static_cast<double>(rank)),
                               geometry);
            // Such a network takes images of any size.
            if (geometry.averaged || features == 0)
                break;
        }
    }
    std::ranges::stable_sort(found, {}, &std::pair<double, Geometry>::first);
    found.resize(std::min(found.size(), mostGeometries));
    return mapped(found, &std::pair<double, Geometry>::second);
}

} // namespace cairn
