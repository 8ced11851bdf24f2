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
std::vector<Blend> blendsFor(std::int64_t oldSize, std::int64_t newSize) {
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
    }
    return blends;
}

std::uint8_t blended(const Blend& blend, const std::uint8_t* line, std::int64_t step) {
    const std::uint8_t* const levels = line + blend.first * step;
    std::int32_t sum = oneHalf;
    for (std::int64_t at = 0; at < std::ssize(blend.weights); ++at)
        sum += levels[at * step] * blend.weights[at];
    return static_cast<std::uint8_t>(std::min(sum >> weightBits, 255));
}

Picture withWidth(const Picture& picture, std::int64_t width) {
    Picture result{picture.channels, picture.height, width};
    result.allocate();
    std::uint8_t* target = result.planes.data();
    const std::vector<Blend> blends = blendsFor(picture.width, width);
    for (std::int64_t row = 0; row < picture.channels * picture.height; ++row)
        for (const Blend& blend : blends)
            *target++ = blended(blend, &picture.planes[row * picture.width], 1);
    return result;
}

Picture withHeight(const Picture& picture, std::int64_t height) {
    Picture result{picture.channels, height, picture.width};
    result.allocate();
    std::uint8_t* target = result.planes.data();
    const std::vector<Blend> blends = blendsFor(picture.height, height);
    for (std::int64_t channel = 0; channel < picture.channels; ++channel)
        for (const Blend& blend : blends)
            for (std::int64_t column = 0; column < picture.width; ++column)
                *target++ = blended(blend, &picture.planes[channel * picture.area() + column], picture.width);
    return result;
}

} // namespace

void fitPicture(Picture picture, const Shape& shape, std::uint8_t* target) {
    if (shape[0] == 1)
        picture.makeGrey();
    if (picture.width != shape[2])
        picture = withWidth(picture, shape[2]);
    if (picture.height != shape[1])
        picture = withHeight(picture, shape[1]);
    for (std::int64_t filled = 0; filled < shape[0]; filled += picture.channels)
        target = std::ranges::copy(picture.planes, target).out;
}

} // namespace cairn
