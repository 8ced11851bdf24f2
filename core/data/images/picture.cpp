#include "core/data/images/picture.h"

#include "core/platform/memory.h"

#include <algorithm>

namespace cairn {

void Picture::allocate(bool withAlpha) {
    const double pixels = static_cast<double>(height) * static_cast<double>(width);
    requireMemory(static_cast<double>(channels + withAlpha) * pixels, "Decoding it", "It may be damaged.");
    planes.resize(channels * area());
    alpha.resize(withAlpha ? area() : 0);
}

void Picture::setRow(std::int64_t row, const std::uint8_t* pixels, std::int64_t step) {
    if (step == 1) {
        std::copy_n(pixels, width, &planes[row * width]);
        return;
    }
    // The width is copied, because a store of a byte could otherwise change the member.
    const auto take = [pixels, step, columns = width](std::int64_t position, std::uint8_t* target) {
#pragma GCC unroll 8
        for (std::int64_t column = 0; column < columns; ++column)
            target[column] = pixels[column * step + position];
    };
    for (std::int64_t channel = 0; channel < channels; ++channel)
        take(channel, &planes[channel * area() + row * width]);
    if (!alpha.empty())
        take(step - 1, &alpha[row * width]);
}

void Picture::setDeepRow(std::int64_t row, const std::uint16_t* pixels, std::int64_t step, int bits) {
    const auto take = [pixels, step, columns = width](std::int64_t position, int used, std::uint8_t* target) {
        int highest = 0;
        for (std::int64_t column = 0; column < columns; ++column) {
            const int level = pixels[column * step + position];
            highest = std::max(highest, level);
            target[column] = static_cast<std::uint8_t>(std::min(level >> (used - 8), 255));
        }
        return highest;
    };
    for (std::int64_t channel = 0; channel < channels; ++channel)
        brightest = std::max(brightest, take(channel, bits, &planes[channel * area() + row * width]));
    clipped = brightest >= 1 << bits;
    if (!alpha.empty())
        take(step - 1, 16, &alpha[row * width]);
}

void Picture::mixInks() {
    if (channels != 4)
        return;
    const std::int64_t size = area();
    const std::uint8_t* const black = &planes[3 * size];
    for (std::uint8_t* ink = planes.data(); ink != black; ink += size)
        for (std::int64_t at = 0; at < size; ++at)
            ink[at] = static_cast<std::uint8_t>((ink[at] * black[at] + 127) / 255);
    channels = 3;
    planes.resize(3 * size);
}

void Picture::makeGrey() {
    if (channels == 1)
        return;
    const std::int64_t size = area();
    std::uint8_t* const red = planes.data();
    const std::uint8_t* const green = red + size;
    const std::uint8_t* const blue = green + size;
    for (std::int64_t at = 0; at < size; ++at)
        red[at] = greyOf(red[at], green[at], blue[at]);
    channels = 1;
    planes.resize(size);
}

} // namespace cairn
