#include "core/data/images/formats/image_file.h"

#include "core/base/error.h"
#include "core/base/mapped_file.h"
#include "core/data/images/formats/decoders.h"

#include <algorithm>
#include <array>

namespace cairn {
namespace {

Picture decode(std::string_view contents, Detail detail) {
    if (contents.empty())
        throw Error("The file is empty.");
    if (contents.starts_with("\xFF\xD8"))
        return decodeJpeg(contents, detail);
    if (contents.starts_with("\x89PNG"))
        return decodePng(contents, detail);
    return decodeWithQt(contents, detail);
}

} // namespace

bool isImageFile(const Path& file) {
    static constexpr std::array extensions{".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp"};
    return std::ranges::find(extensions, lowercased(file.extension().native())) != extensions.end();
}

Picture readImageFile(const Path& file, Detail detail) {
    // Mapping a small file costs as much as decoding it, and makes the other threads wait.
    const Bytes bytes = mapFile(file, 32 << 10);
    Picture picture;
    try {
        bytes.guard([&] { picture = decode(bytes.text(), detail); });
    } catch (const Error& cause) {
        throw Error("Cannot read the image ", file.string(), ". ", cause.what(), " Replace or remove it.");
    }
    return picture;
}

} // namespace cairn
