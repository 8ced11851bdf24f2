#include "core/data/images/resize.h"

#include <algorithm>
#include <cmath>
#include <numeric>

// To give PIL's very bytes this rounds where PIL does: weights to 22 bits, and levels after each of the two passes.

namespace cairn {
namespace {

constexpr int weightBits = 22;
constexpr std::int32_t oneHalf = 1 << (weightBits - 1);

/// The run of old pixels that make up one new pixel.
struct Blend {
    std::int64_t first = 0;
    std::vector<std::int32_t> weights;
};

/// A triangle filter, which widens when shrinking so that every old pixel counts.
std::vector<Blend> blendsFor(std::int64_t oldSize, std::int64_t newSize, bool reversed) {
    const double scale = static_cast<double>(oldSize) / static_cast<double>(newSize);
    const double reach = std::max(scale, 1.0);
    std::vector<Blend> blends(newSize);
    std::vector<double> heights;
    for (std::int64_t index = 0; index < newSize; ++index) {
        const double centre = (static_cast<double>(index) + 0.5) * scale;
        Blend& blend = blends[index];
        blend.first = std::max<std::int64_t>(std::llround(centre - reach), 0);
        const std::int64_t end = std::min<std::int64_t>(std::llround(centre + reach), oldSize);
        heights.clear();
        for (std::int64_t old = blend.first; old < end; ++old)
            heights.push_back(std::max(1 - std::abs((static_cast<double>(old) - centre + 0.5) * (1 / reach)), 0.0));
        const double total = std::accumulate(heights.begin(), heights.end(), 0.0);
        blend.weights.reserve(heights.size());
        for (const double height : heights)
            blend.weights.push_back(static_cast<std::int32_t>(std::lround(height / total * (1 << weightBits))));
        if (reversed) {
            blend.first = oldSize - end;
            std::ranges::reverse(blend.weights);
        }
    }
    return blends;
}

std::uint8_t levelOf(std::int32_t sum) {
    return static_cast<std::uint8_t>(std::min(sum >> weightBits, 255));
}

std::uint8_t blended(const Blend& blend, const std::uint8_t* line) {
    const std::uint8_t* const levels = line + blend.first;
    std::int32_t sum = oneHalf;
    for (std::int64_t at = 0; at < std::ssize(blend.weights); ++at)
        sum += levels[at] * blend.weights[at];
    return levelOf(sum);
}

Picture withWidth(Picture picture, std::int64_t width, bool reversed) {
    if (picture.width == width && !reversed)
        return picture;
    Picture result{picture.channels, picture.height, width};
    result.allocate();
    std::uint8_t* target = result.planes.data();
    const std::vector<Blend> blends = blendsFor(picture.width, width, reversed);
    for (std::int64_t row = 0; row < picture.channels * picture.height; ++row)
        for (const Blend& blend : blends)
            *target++ = blended(blend, &picture.planes[row * picture.width]);
    return result;
}

Picture withHeight(Picture picture, std::int64_t height, bool reversed) {
    if (picture.height == height && !reversed)
        return picture;
    const std::int64_t width = picture.width;
    Picture result{picture.channels, height, width};
    result.allocate();
    std::uint8_t* target = result.planes.data();
    const std::vector<Blend> blends = blendsFor(picture.height, height, reversed);
    std::vector<std::int32_t> sums;
    for (std::int64_t channel = 0; channel < picture.channels; ++channel) {
        for (const Blend& blend : blends) {
            sums.assign(width, oneHalf);
            const std::uint8_t* level = &picture.planes[channel * picture.area() + blend.first * width];
            for (const std::int32_t weight : blend.weights)
                for (std::int32_t& sum : sums)
                    sum += *level++ * weight;
            target = std::ranges::transform(sums, target, levelOf).out;
        }
    }
    return result;
}

Picture withAxesSwapped(const Picture& picture) {
    Picture result{picture.channels, picture.width, picture.height};
    result.allocate();
    std::uint8_t* target = result.planes.data();
    for (std::int64_t channel = 0; channel < picture.channels; ++channel)
        for (std::int64_t column = 0; column < picture.width; ++column)
            for (std::int64_t row = 0; row < picture.height; ++row)
                *target++ = picture.planes[channel * picture.area() + row * picture.width + column];
    return result;
}

} // namespace

// Turning a whole photo would cost as much as shrinking it. So the passes run in the order and the direction that they
// would have on the upright picture, and only their result is turned.
Picture uprightAtSize(Picture picture, std::int64_t height, std::int64_t width) {
    const auto [reversesColumns, reversesRows, swapsAxes] = picture.orientation;
    if (swapsAxes)
        return withAxesSwapped(withWidth(withHeight(std::move(picture), width, reversesRows), height, reversesColumns));
    return withHeight(withWidth(std::move(picture), width, reversesColumns), height, reversesRows);
}

} // namespace cairn
