#include "core/data/images/ground.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr int lightFrom = 192;
constexpr int darkBelow = 64;

int groundFor(const Picture& picture, const std::vector<std::uint8_t>& alpha) {
    const std::int64_t size = picture.area();
    const std::int64_t nextPlane = picture.channels == 1 ? 0 : size;
    std::int64_t all = 0;
    std::int64_t light = 0;
    std::int64_t dark = 0;
    for (std::int64_t at = 0; at < size; ++at) {
        const int weight = alpha[at];
        const int grey = greyOf(picture.planes[at], picture.planes[at + nextPlane], picture.planes[at + 2 * nextPlane]);
        all += weight;
        light += grey >= lightFrom ? weight : 0;
        dark += grey < darkBelow ? weight : 0;
    }
    return 10 * light <= all ? 255 : 10 * dark <= all ? 0 : 128;
}

} // namespace

void layOnGround(Picture& picture) {
    const std::vector<std::uint8_t> alpha = std::move(picture.alpha);
    if (std::ranges::all_of(alpha, [](std::uint8_t level) { return level == 255; }))
        return;
    const int ground = groundFor(picture, alpha);
    std::uint8_t* level = picture.planes.data();
    for (std::int64_t channel = 0; channel < picture.channels; ++channel) {
        for (const int cover : alpha) {
            *level = static_cast<std::uint8_t>((*level * cover + ground * (255 - cover) + 127) / 255);
            ++level;
        }
    }
}

} // namespace cairn
