#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <QScopeGuard>

#include <array>
#include <cstdio>

// libjpeg's headers need <cstdio> before them.
#include <jerror.h>
#include <jpeglib.h>

namespace cairn {
namespace {

[[noreturn]] void fail(j_common_ptr decoder) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    decoder->err->format_message(decoder, message.data());
    throw Error(message.data(), '.');
}

/// Like PIL, this lets every warning pass but the one for a truncated file.
void warn(j_common_ptr decoder, int /*level*/) {
    if (decoder->err->msg_code == JWRN_JPEG_EOF)
        throw Error(imageEndsEarly);
}

/// Puts RGB in place of each pixel's first three inks. JPEG stores inks inverted, so 255 is none.
void inksToRgb(std::span<std::uint8_t> row) {
    for (std::size_t pixel = 0; pixel < row.size(); pixel += 4)
        for (std::size_t ink = 0; ink < 3; ++ink)
            row[pixel + ink] = static_cast<std::uint8_t>((row[pixel + ink] * row[pixel + 3] + 127) / 255);
}

} // namespace

Picture decodeJpeg(std::string_view file, Detail detail) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = warn;
    jpeg_create_decompress(&decoder);
    const auto cleanUp = qScopeGuard([&] { jpeg_destroy_decompress(&decoder); });
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_read_header(&decoder, TRUE);

    Picture picture{decoder.num_components < 3 ? 1 : 3, decoder.image_height, decoder.image_width};
    if (detail == Detail::Header)
        return picture;
    picture.allocate();
    jpeg_start_decompress(&decoder);
    // libjpeg-turbo writes an aligned row past the cache, which makes it slow to read back. So this one is not aligned.
    std::vector<std::uint8_t> buffer(1 + picture.width * decoder.output_components);
    const std::span pixels = std::span(buffer).subspan(1);
    for (std::int64_t row = 0; row < picture.height; ++row) {
        JSAMPROW start = pixels.data();
        jpeg_read_scanlines(&decoder, &start, 1);
        if (decoder.out_color_space == JCS_CMYK)
            inksToRgb(pixels);
        picture.setRow(row, start, decoder.output_components);
    }
    return picture;
}

} // namespace cairn
