#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"
#include "core/data/images/formats/orientation.h"

#include <QByteArrayList>
#include <QScopeGuard>
#include <QtEndian>

#include <png.h>

#include <algorithm>
#include <bit>

namespace cairn {
namespace {

[[noreturn]] void fail(png_structp /*decoder*/, png_const_charp message) {
    throw Error(message, '.');
}

void ignoreWarning(png_structp /*decoder*/, png_const_charp /*message*/) {}

void takeBytes(png_structp decoder, png_bytep target, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(decoder));
    if (count > rest.size())
        throw Error(imageEndsEarly);
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), count));
}

bool isGrey(png_structp decoder, png_infop info) {
    if (png_get_color_type(decoder, info) != PNG_COLOR_TYPE_PALETTE)
        return (png_get_color_type(decoder, info) & PNG_COLOR_MASK_COLOR) == 0;
    png_colorp palette = nullptr;
    int size = 0;
    png_get_PLTE(decoder, info, &palette, &size);
    return std::all_of(palette, palette + size,
                       [](png_color colour) { return colour.red == colour.green && colour.red == colour.blue; });
}

/// libpng reaches a chunk that follows the pixels only by decoding them.
std::string_view exifChunkOf(std::string_view file) {
    for (std::size_t at = 8; at + 12 <= file.size();) {
        const std::size_t size = qFromBigEndian<quint32>(&file[at]);
        if (file.substr(at + 4, 4) == "eXIf")
            return file.substr(at + 8, size);
        at += 12 + size;
    }
    return {};
}

std::string_view textOf(png_structp decoder, png_infop info, std::string_view key) {
    png_textp texts = nullptr;
    const int count = png_get_text(decoder, info, &texts, nullptr);
    for (const png_text& text : std::span(texts, count))
        if (text.key == key)
            return text.text;
    return {};
}

Orientation orientationOf(std::string_view file, png_structp decoder, png_infop info) {
    // ImageMagick writes EXIF as text: an empty line, a name, a length, and then hexadecimal digits.
    const QByteArray text = QByteArrayView(textOf(decoder, info, "Raw profile type exif")).toByteArray();
    const std::string spelt = QByteArray::fromHex(text.split('\n').mid(3).join()).toStdString();
    return orientationIn(spelt.empty() ? exifChunkOf(file) : spelt, textOf(decoder, info, "XML:com.adobe.xmp"));
}

std::string profileOf(png_structp decoder, png_infop info) {
    png_charp name = nullptr;
    int compression = 0;
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    png_get_iCCP(decoder, info, &name, &compression, &bytes, &size);
    return {bytes, bytes + size};
}

void readPixels(png_structp decoder, png_infop info, const Decoding& decoding, Picture& picture) {
    const bool deep = png_get_bit_depth(decoder, info) == 16;
    const int bits = decoding.bitsFor(png_get_color_type(decoder, info) == PNG_COLOR_TYPE_GRAY);
    png_set_expand(decoder);
    if constexpr (std::endian::native == std::endian::little)
        png_set_swap(decoder);
    const int passes = png_set_interlace_handling(decoder);
    png_read_update_info(decoder, info);
    picture.allocate(!decoding.raw && (png_get_color_type(decoder, info) & PNG_COLOR_MASK_ALPHA) != 0);
    const int step = png_get_channels(decoder, info);

    // Each pass of an interlaced image adds to the rows of the one before, so only then are all rows kept.
    const auto rowSize = static_cast<std::int64_t>(png_get_rowbytes(decoder, info));
    const std::int64_t keptRows = passes > 1 ? picture.height : 1;
    std::vector<std::uint8_t> rows(keptRows * rowSize);
    for (int pass = 0; pass < passes; ++pass) {
        for (std::int64_t row = 0; row < picture.height; ++row) {
            std::uint8_t* const pixels = &rows[row % keptRows * rowSize];
            png_read_row(decoder, pixels, nullptr);
            if (deep)
                picture.setDeepRow(row, reinterpret_cast<const std::uint16_t*>(pixels), step, bits);
            else
                picture.setRow(row, pixels, step);
        }
    }
}

} // namespace

Picture decodePng(std::string_view file, const Decoding& decoding) {
    png_structp decoder = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignoreWarning);
    png_infop info = png_create_info_struct(decoder);
    const auto cleanUp = qScopeGuard([&] { png_destroy_read_struct(&decoder, &info, nullptr); });
    std::string_view rest = file;
    png_set_read_fn(decoder, &rest, takeBytes);
    png_read_info(decoder, info);

    Picture picture{isGrey(decoder, info) ? 1 : 3, png_get_image_height(decoder, info),
                    png_get_image_width(decoder, info)};
    if (!decoding.raw) {
        picture.orientation = orientationOf(file, decoder, info);
        picture.profile = profileOf(decoder, info);
    }
    if (decoding.detail == Detail::Pixels)
        readPixels(decoder, info, decoding, picture);
    return picture;
}

} // namespace cairn
