#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <QScopeGuard>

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

void readPixels(png_structp decoder, png_infop info, Picture& picture) {
    picture.allocate();
    const bool deepGrey =
        png_get_bit_depth(decoder, info) == 16 && png_get_color_type(decoder, info) == PNG_COLOR_TYPE_GRAY;
    if (!deepGrey) {
        png_set_expand(decoder);
        png_set_strip_16(decoder);
    } else if constexpr (std::endian::native == std::endian::little) {
        png_set_swap(decoder);
    }
    const int passes = png_set_interlace_handling(decoder);
    png_read_update_info(decoder, info);

    // Each pass of an interlaced image adds to the rows of the one before, so only then are all rows kept.
    const auto rowSize = static_cast<std::int64_t>(png_get_rowbytes(decoder, info));
    const std::int64_t keptRows = passes > 1 ? picture.height : 1;
    std::vector<std::uint8_t> rows(keptRows * rowSize);
    for (int pass = 0; pass < passes; ++pass) {
        for (std::int64_t row = 0; row < picture.height; ++row) {
            std::uint8_t* const pixels = &rows[row % keptRows * rowSize];
            png_read_row(decoder, pixels, nullptr);
            if (deepGrey)
                picture.setDeepGreyRow(row, reinterpret_cast<const std::uint16_t*>(pixels));
            else
                picture.setRow(row, pixels, png_get_channels(decoder, info));
        }
    }
}

} // namespace

Picture decodePng(std::string_view file, Detail detail) {
    png_structp decoder = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignoreWarning);
    png_infop info = png_create_info_struct(decoder);
    const auto cleanUp = qScopeGuard([&] { png_destroy_read_struct(&decoder, &info, nullptr); });
    png_set_read_fn(decoder, &file, takeBytes);
    png_read_info(decoder, info);

    Picture picture{isGrey(decoder, info) ? 1 : 3, png_get_image_height(decoder, info),
                    png_get_image_width(decoder, info)};
    if (detail == Detail::Pixels)
        readPixels(decoder, info, picture);
    return picture;
}

} // namespace cairn
