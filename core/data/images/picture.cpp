#include "core/data/images/picture.h"

#include "core/base/memory.h"

#include <algorithm>

namespace cairn {

void Picture::allocate() {
    requireMemory(static_cast<double>(channels) * static_cast<double>(area()), "Decoding it", "It may be damaged.");
    planes.resize(channels * area());
}

void Picture::setRow(std::int64_t row, const std::uint8_t* pixels, std::int64_t step) {
    const std::int64_t columns = width; // A local, because a store of a byte could otherwise change the member.
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        std::uint8_t* const target = &planes[channel * area() + row * columns];
        for (std::int64_t column = 0; column < columns; ++column)
            target[column] = pixels[column * step + channel];
    }
}

void Picture::setDeepGreyRow(std::int64_t row, const std::uint16_t* levels) {
    for (std::int64_t column = 0; column < width; ++column) {
        clipped |= levels[column] > 255;
        planes[row * width + column] = static_cast<std::uint8_t>(std::min<int>(levels[column], 255));
    }
}

void Picture::makeGrey() {
    if (channels == 1)
        return;
    const std::int64_t size = area();
    std::uint8_t* const red = planes.data();
    const std::uint8_t* const green = red + size;
    const std::uint8_t* const blue = green + size;
    // The weights of ITU-R 601, in 65,536ths.
    for (std::int64_t at = 0; at < size; ++at)
        red[at] = static_cast<std::uint8_t>((red[at] * 19595 + green[at] * 38470 + blue[at] * 7471 + 32768) >> 16);
    channels = 1;
    planes.resize(size);
}

} // namespace cairn
