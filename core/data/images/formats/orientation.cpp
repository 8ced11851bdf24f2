#include "core/data/images/formats/orientation.h"

#include <libexif/exif-data.h>

#include <memory>
#include <optional>

namespace cairn {
namespace {

std::optional<int> numberInExif(std::string_view exif) {
    if (exif.empty())
        return {};
    const std::string block = std::string(exif.starts_with(exifSignature) ? "" : exifSignature).append(exif);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(), exif_data_unref);
    // Otherwise libexif spends its time on making up the tags that are absent.
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data.get(), reinterpret_cast<const unsigned char*>(block.data()),
                        static_cast<unsigned>(block.size()));
    const ExifEntry* const entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!entry || entry->size < 2)
        return {};
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    return entry->size == 4 && entry->components == 1 ? exif_get_slong(entry->data, order)
                                                      : exif_get_short(entry->data, order);
}

int numberInXmp(std::string_view xmp) {
    for (const std::string_view lead : {"tiff:Orientation=\"", "tiff:Orientation>"})
        if (const std::size_t at = xmp.find(lead); at != std::string_view::npos && at + lead.size() < xmp.size())
            return xmp[at + lead.size()] - '0';
    return 1;
}

} // namespace

Orientation orientationNumbered(int number) {
    return {.reversesColumns = number == 2 || number == 3 || number == 7 || number == 8,
            .reversesRows = number == 3 || number == 4 || number == 6 || number == 7,
            .swapsAxes = number >= 5 && number <= 8};
}

Orientation orientationIn(std::string_view exif, std::string_view xmp) {
    const std::optional<int> number = numberInExif(exif);
    return orientationNumbered(number ? *number : numberInXmp(xmp));
}

} // namespace cairn
