#include "core/engine/fusion/patches.h"

#include <algorithm>

namespace cairn {
namespace {

/// The offsets of a grid of `rows` by `columns` places, row by row.
std::vector<std::int64_t> gridOffsets(std::int64_t rows, std::int64_t rowStride, std::int64_t columns,
                                      std::int64_t columnStride) {
    std::vector<std::int64_t> offsets;
    offsets.reserve(rows * columns);
    for (std::int64_t row = 0; row < rows; ++row)
        for (std::int64_t column = 0; column < columns; ++column)
            offsets.push_back(row * rowStride + column * columnStride);
    return offsets;
}

} // namespace

Patches::Patches(const Window& window, const Shape& input, const Shape& output, std::int64_t images)
    : channels(input[0]), height(input[1]), width(input[2]) {
    rowStride = (width + 2 * window.padding[1]) * channels;
    imageStride = (height + 2 * window.padding[0]) * rowStride;
    border = window.padding[0] * rowStride + window.padding[1] * channels;
    run = window.size[1] * channels;
    step = window.stride[1] * channels;
    rowCorners = gridOffsets(images, imageStride, output[1], window.stride[0] * rowStride);
    for (const std::int64_t rowCorner : rowCorners)
        for (std::int64_t column = 0; column < output[2]; ++column)
            corners.push_back(rowCorner + column * step);
    runs = gridOffsets(window.size[0], rowStride, 1, 0);
    taps = gridOffsets(window.size[0], rowStride, run, 1);
}

void Patches::pad(const float* image, std::span<const std::int64_t> strides, float* padded) const {
    const bool isChannelsLast = (strides[0] == 1 || channels == 1) && strides[2] == channels;
    for (std::int64_t y = 0; y < height; ++y) {
        const float* const from = image + y * strides[1];
        float* const to = padded + border + y * rowStride;
        if (isChannelsLast)
            std::copy_n(from, width * channels, to);
        for (std::int64_t channel = 0; !isChannelsLast && channel < channels; ++channel)
            for (std::int64_t x = 0; x < width; ++x)
                to[x * channels + channel] = from[channel * strides[0] + x * strides[2]];
    }
}

void Patches::crop(const float* padded, float* image) const {
    for (std::int64_t y = 0; y < height; ++y)
        std::copy_n(padded + border + y * rowStride, width * channels, image + y * width * channels);
}

PoolWindows::PoolWindows(const std::optional<Window>& pool, const Shape& input, const Shape& output) {
    if (!pool)
        return;
    channels = input[0];
    const std::int64_t row = input[2] * channels;
    taps = gridOffsets(pool->size[0], row, pool->size[1], channels);
    corners = gridOffsets(output[1], pool->stride[0] * row, output[2], pool->stride[1] * channels);
}

} // namespace cairn
