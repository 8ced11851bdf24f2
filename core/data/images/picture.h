#pragma once

#include <cstdint>
#include <vector>

namespace cairn {

/// How much of an image to read. A header gives the size and the channels for a fraction of the cost.
enum class Detail { Header, Pixels };

/// One image at its own size, grey or RGB.
struct Picture {
    std::int64_t channels = 0;
    std::int64_t height = 0;
    std::int64_t width = 0;
    /// One plane for each channel. May be empty when only the header was asked for.
    std::vector<std::uint8_t> planes;
    /// Whether 16-bit grey levels above 255 were cut off.
    bool clipped = false;

    std::int64_t area() const { return height * width; }
    /// Makes room for the planes, or throws an Error if they cannot fit in memory.
    void allocate();
    /// Takes a row from pixels that lie `step` bytes apart and begin with their channels.
    void setRow(std::int64_t row, const std::uint8_t* pixels, std::int64_t step);
    /// Takes a row of 16-bit grey as PIL does, which cuts levels off at 255 instead of scaling them.
    void setDeepGreyRow(std::int64_t row, const std::uint16_t* levels);
    /// As PIL's convert("L").
    void makeGrey();
};

} // namespace cairn
