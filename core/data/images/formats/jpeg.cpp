#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"
#include "core/data/images/formats/orientation.h"

#include <QScopeGuard>

#include <array>
#include <cstdio>
#include <cstdlib>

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

constexpr int metadataMarker = JPEG_APP0 + 1;
constexpr int profileMarker = JPEG_APP0 + 2;

std::string_view metadataOf(const jpeg_decompress_struct& decoder, std::string_view signature) {
    for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker; marker = marker->next)
        if (const std::string_view text(reinterpret_cast<const char*>(marker->data), marker->data_length);
            text.starts_with(signature))
            return text;
    return {};
}

std::string profileOf(jpeg_decompress_struct& decoder) {
    JOCTET* bytes = nullptr;
    unsigned size = 0;
    jpeg_read_icc_profile(&decoder, &bytes, &size);
    const auto cleanUp = qScopeGuard([&] { std::free(bytes); });
    return {bytes, bytes + size};
}

} // namespace

Picture decodeJpeg(std::string_view file, const Decoding& decoding) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = warn;
    jpeg_create_decompress(&decoder);
    const auto cleanUp = qScopeGuard([&] { jpeg_destroy_decompress(&decoder); });
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    if (!decoding.raw)
        for (const int marker : {metadataMarker, profileMarker})
            jpeg_save_markers(&decoder, marker, 0xFFFF);
    jpeg_read_header(&decoder, TRUE);

    const int channels = decoder.out_color_space == JCS_CMYK ? 4 : decoder.num_components < 3 ? 1 : 3;
    Picture picture{channels, decoder.image_height, decoder.image_width};
    picture.orientation =
        orientationIn(metadataOf(decoder, exifSignature), metadataOf(decoder, "http://ns.adobe.com/xap/1.0/"));
    if (decoding.detail == Detail::Header)
        return picture;
    picture.profile = profileOf(decoder);
    picture.allocate();
    jpeg_start_decompress(&decoder);
    // libjpeg-turbo writes an aligned row past the cache, which makes it slow to read back. So this one is not aligned.
    std::vector<std::uint8_t> buffer(1 + picture.width * decoder.output_components);
    for (std::int64_t row = 0; row < picture.height; ++row) {
        JSAMPROW start = &buffer[1];
        jpeg_read_scanlines(&decoder, &start, 1);
        picture.setRow(row, start, decoder.output_components);
    }
    return picture;
}

} // namespace cairn
