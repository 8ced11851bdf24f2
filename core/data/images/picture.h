#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cairn {

/// How much of an image to read. A header gives the size, channels and orientation for a fraction of the cost.
enum class Detail { Header, Pixels };

/// What a decoder is asked for. `raw` and `bits` are those of ImageOptions.
struct Decoding {
    Detail detail = Detail::Pixels;
    bool raw = false;
    int bits = 16;

    /// PIL cuts 16-bit grey off at 255, and keeps the high byte of any other 16-bit level.
    int bitsFor(bool plainGrey) const { return !raw ? bits : plainGrey ? 8 : 16; }
};

/// What turns a stored picture upright: the reversals first, and then the swap.
struct Orientation {
    bool reversesColumns = false;
    bool reversesRows = false;
    bool swapsAxes = false;
};

/// One image as it is stored, at 8 bits. Raw decoding leaves out alpha, the orientation and the profile.
struct Picture {
    /// 1 for grey, 3 for RGB, or 4 for the inks of CMYK, where 255 is no ink.
    std::int64_t channels = 0;
    std::int64_t height = 0;
    std::int64_t width = 0;
    /// One plane for each channel. May be empty when only the header was asked for.
    std::vector<std::uint8_t> planes;
    /// One more plane, or empty.
    std::vector<std::uint8_t> alpha;
    Orientation orientation;
    /// An ICC profile, or empty.
    std::string profile;
    /// The highest level as stored, if the image has 16 bits, and otherwise 0.
    int brightest = 0;
    /// Whether 16-bit levels were cut off.
    bool clipped = false;
    /// Whether the file has further frames or pages.
    bool hasMoreFrames = false;

    std::int64_t area() const { return height * width; }
    /// Makes room for the planes, or throws an Error if they cannot fit in memory.
    void allocate(bool withAlpha = false);
    /// Takes a row from pixels of `step` levels, which begin with their channels and end with any alpha.
    void setRow(std::int64_t row, const std::uint8_t* pixels, std::int64_t step);
    /// The same for 16-bit levels, of which the lowest `bits` are in use.
    void setDeepRow(std::int64_t row, const std::uint16_t* pixels, std::int64_t step, int bits);
    /// As PIL's convert("RGB") does for CMYK. Other pictures stay as they are.
    void mixInks();
    /// As PIL's convert("L"), for grey or RGB.
    void makeGrey();
};

/// The weights are those of ITU-R 601, in 65,536ths.
constexpr std::uint8_t greyOf(int red, int green, int blue) {
    return static_cast<std::uint8_t>((red * 19595 + green * 38470 + blue * 7471 + 32768) >> 16);
}

} // namespace cairn
