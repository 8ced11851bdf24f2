#include "core/data/images/shapes.h"

#include <algorithm>
#include <random>

namespace cairn {
namespace {

constexpr std::int64_t imageCount = 3000;
constexpr std::int64_t channels = 3;
constexpr int side = 32;

enum class Figure { Circle, Square, Triangle };

/// The standard fixes the engine's output but not what its distributions make of it.
int between(std::mt19937& random, int lowest, int highest) {
    return lowest + static_cast<int>(random() % static_cast<unsigned>(highest - lowest + 1));
}

/// How far a figure reaches to either side of its centre, `down` rows below that centre.
int halfWidth(Figure figure, int radius, int down) {
    if (figure == Figure::Triangle)
        return (down + radius) / 2;
    int reach = radius;
    while (figure == Figure::Circle && reach * reach + down * down > radius * radius + radius)
        --reach;
    return reach;
}

void draw(Figure figure, std::mt19937& random, std::uint8_t* image) {
    const int radius = between(random, 6, 11);
    const int centreX = between(random, 12, 19);
    const int centreY = between(random, 12, 19);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        std::uint8_t* const plane = image + channel * side * side;
        std::fill_n(plane, side * side, between(random, 0, 70));
        const int colour = between(random, 110, 255);
        for (int down = -radius; down <= radius; ++down) {
            const int reach = halfWidth(figure, radius, down);
            const int start = (centreY + down) * side + centreX - reach;
            std::fill_n(plane + start, 2 * reach + 1, colour);
        }
    }
}

} // namespace

ImageSet generateShapes() {
    ImageSet set{.count = imageCount, .shape = {channels, side, side}, .classes = {"circle", "square", "triangle"}};
    const std::int64_t imageSize = elementCount(set.shape);
    std::vector<std::uint8_t> pixels(imageCount * imageSize);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same images every time are the point.
    for (std::int64_t index = 0; index < imageCount; ++index) {
        set.labels.push_back(static_cast<std::int32_t>(index % std::ssize(set.classes)));
        draw(static_cast<Figure>(set.labels.back()), random, &pixels[index * imageSize]);
    }
    set.pixels = Bytes::own(std::move(pixels));
    return set;
}

} // namespace cairn
