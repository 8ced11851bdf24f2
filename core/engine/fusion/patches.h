#pragma once

#include "core/engine/fusion/kernels.h"
#include "core/network/operations/window.h"

namespace cairn {

/// Where a convolution's patches lie in a few padded, channels-last images that follow one another in memory.
/// With these tables a convolution, and each of its gradients, is one matrix product that copies no patch.
struct Patches {
    /// `input` and `output` are the shapes of one image.
    Patches(const Window& window, const Shape& input, const Shape& output, std::int64_t images);

    /// Copies an image with these strides (channel, row, column) inside its border of zeros.
    void pad(const float* image, std::span<const std::int64_t> strides, float* padded) const;
    /// Copies the inside of a padded image out, as a dense one.
    void crop(const float* padded, float* image) const;

    std::int64_t channels;
    std::int64_t height;
    std::int64_t width;
    /// In values: a padded row, a padded image, the way to the first real pixel, and one row of a patch.
    std::int64_t rowStride;
    std::int64_t imageStride;
    std::int64_t border;
    std::int64_t run;
    /// From one output pixel's patch to the next in its row.
    std::int64_t step;
    /// The start of each output pixel's patch, and of the first patch in each output row.
    std::vector<std::int64_t> corners;
    std::vector<std::int64_t> rowCorners;
    /// Within a patch: the start of each of its rows, and each of its values.
    std::vector<std::int64_t> runs;
    std::vector<std::int64_t> taps;
};

/// Where a max pool's windows lie in one channels-last image. Empty without a pool.
struct PoolWindows {
    PoolWindows(const std::optional<Window>& pool, const Shape& input, const Shape& output);

    bool empty() const { return taps.empty(); }
    Pooling pooling() const { return {channels, taps, corners}; }

    std::int64_t channels = 0;
    std::vector<std::int64_t> taps;
    std::vector<std::int64_t> corners;
};

} // namespace cairn
