#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"
#include "core/data/images/formats/orientation.h"
#include "core/platform/memory.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

namespace cairn {
namespace {

/// libtiff on bytes in memory, with its messages kept off the terminal.
class Tiff {
public:
    explicit Tiff(std::string_view file) : m_file(file) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepMessage, this);
        m_handle.reset(TIFFClientOpenExt(
            "TIFF", "r", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get()));
        if (!m_handle)
            fail();
    }

    TIFF* handle() const { return m_handle.get(); }

    /// The tag's default, or 0, if it is absent.
    template <typename Number = std::uint16_t>
    Number field(std::uint32_t tag) const {
        Number number = 0;
        TIFFGetFieldDefaulted(handle(), tag, &number);
        return number;
    }

    template <typename Count, typename Item>
    std::span<const Item> list(std::uint32_t tag) const {
        Count count = 0;
        const Item* items = nullptr;
        TIFFGetField(handle(), tag, &count, &items);
        return {items, count};
    }

    [[noreturn]] void fail() const { throw Error(m_message.data(), '.'); }

private:
    static Tiff& self(thandle_t tiff) { return *static_cast<Tiff*>(tiff); }
    static toff_t size(thandle_t tiff) { return self(tiff).m_file.size(); }

    static tmsize_t read(thandle_t tiff, void* target, tmsize_t count) {
        toff_t& position = self(tiff).m_position;
        const std::size_t taken =
            self(tiff).m_file.copy(static_cast<char*>(target), count, std::min(position, size(tiff)));
        position += taken;
        return static_cast<tmsize_t>(taken);
    }

    static toff_t seek(thandle_t tiff, toff_t offset, int from) {
        toff_t& position = self(tiff).m_position;
        return position = offset + (from == SEEK_CUR ? position : from == SEEK_END ? size(tiff) : 0);
    }

    static int keepMessage(TIFF* /*handle*/, void* tiff, const char* /*module*/, const char* format, va_list parts) {
        std::vsnprintf(self(tiff).m_message.data(), self(tiff).m_message.size(), format, parts);
        return 1;
    }

    std::string_view m_file;
    toff_t m_position = 0;
    std::array<char, 256> m_message{"It is damaged"};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_handle{nullptr, TIFFClose};
};

/// 0 for palettes, YCbCr and the like.
int channelsOf(const Tiff& tiff) {
    switch (tiff.field(TIFFTAG_PHOTOMETRIC)) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return 4;
    default:
        return 0;
    }
}

/// The first `kept` levels of each pixel, from tiles or from strips, which are tiles as wide as the image.
template <typename Level>
std::vector<Level> readLevels(const Tiff& tiff, const Picture& picture, std::int64_t kept) {
    const bool tiled = TIFFIsTiled(tiff.handle()) != 0;
    const bool planar = tiff.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::int64_t step = planar ? 1 : tiff.field(TIFFTAG_SAMPLESPERPIXEL);
    const std::int64_t across = tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : picture.width;
    const std::int64_t down =
        tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), picture.height);
    const double tileSize = static_cast<double>(across * step) * static_cast<double>(down);
    requireMemory((tileSize + static_cast<double>(picture.area() * kept)) * sizeof(Level), "Decoding it",
                  "It may be damaged.");

    std::vector<Level> levels(picture.area() * kept);
    std::vector<Level> tile(across * down * step);
    const auto readTile = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    std::uint32_t index = 0;
    for (std::int64_t first = 0; first < kept; first += step) {
        for (std::int64_t top = 0; top < picture.height; top += down) {
            for (std::int64_t left = 0; left < picture.width; left += across) {
                if (readTile(tiff.handle(), index++, tile.data(), static_cast<tmsize_t>(std::span(tile).size_bytes())) <
                    0)
                    tiff.fail();
                for (std::int64_t row = 0; row < std::min(down, picture.height - top); ++row)
                    for (std::int64_t column = 0; column < std::min(across, picture.width - left); ++column)
                        std::copy_n(&tile[(row * across + column) * step], std::min(step, kept),
                                    &levels[((top + row) * picture.width + left + column) * kept + first]);
            }
        }
    }
    const auto isNegative = [](Level level) { return static_cast<std::make_signed_t<Level>>(level) < 0; };
    if (tiff.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT && std::ranges::any_of(levels, isNegative))
        throw Error("It has negative levels, and does not say which is black. Cairn reads levels from 0 up.");
    return levels;
}

void divideByAlpha(Picture& picture) {
    for (std::size_t at = 0; at < picture.planes.size(); ++at)
        if (const int cover = picture.alpha[at % picture.alpha.size()]; cover > 0)
            picture.planes[at] = static_cast<std::uint8_t>(std::min(picture.planes[at] * 255 / cover, 255));
}

void readPixels(const Tiff& tiff, Picture& picture, int bits) {
    const auto extras = tiff.list<std::uint16_t, std::uint16_t>(TIFFTAG_EXTRASAMPLES);
    const bool hasAlpha = picture.channels < std::min<int>(tiff.field(TIFFTAG_SAMPLESPERPIXEL), 4) && !extras.empty() &&
                          extras.front() != EXTRASAMPLE_UNSPECIFIED;
    const std::int64_t kept = picture.channels + hasAlpha;
    picture.allocate(hasAlpha);
    if (tiff.field(TIFFTAG_BITSPERSAMPLE) == 16) {
        const auto levels = readLevels<std::uint16_t>(tiff, picture, kept);
        for (std::int64_t row = 0; row < picture.height; ++row)
            picture.setDeepRow(row, &levels[row * picture.width * kept], kept, bits);
    } else {
        const auto levels = readLevels<std::uint8_t>(tiff, picture, kept);
        for (std::int64_t row = 0; row < picture.height; ++row)
            picture.setRow(row, &levels[row * picture.width * kept], kept);
    }
    if (hasAlpha && extras.front() == EXTRASAMPLE_ASSOCALPHA)
        divideByAlpha(picture);
    if (picture.channels == 4 || tiff.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE)
        for (std::uint8_t& level : picture.planes)
            level = 255 - level;
}

} // namespace

Picture decodeTiff(std::string_view file, const Decoding& decoding) {
    const Tiff tiff(file);
    const int depth = tiff.field(TIFFTAG_BITSPERSAMPLE);
    if (tiff.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP || (depth > 8 && depth != 16))
        throw Error("Its levels are ", depth, "-bit numbers, and Cairn reads whole numbers of 8 or 16 bits.");

    Picture picture{channelsOf(tiff), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                    tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)};
    if (depth < 8 || picture.channels == 0 || picture.channels > tiff.field(TIFFTAG_SAMPLESPERPIXEL))
        picture = decodeWithQt(file, decoding);
    else if (decoding.detail == Detail::Pixels)
        readPixels(tiff, picture, decoding.bits);
    const auto profile = tiff.list<std::uint32_t, char>(TIFFTAG_ICCPROFILE);
    picture.profile.assign(profile.begin(), profile.end());
    picture.orientation = orientationNumbered(tiff.field(TIFFTAG_ORIENTATION));
    picture.hasMoreFrames = TIFFLastDirectory(tiff.handle()) == 0;
    return picture;
}

} // namespace cairn
