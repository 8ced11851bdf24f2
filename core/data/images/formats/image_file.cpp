#include "core/data/images/formats/image_file.h"

#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <algorithm>
#include <array>

namespace cairn {

bool isImageFile(const Path& file) {
    static constexpr std::array extensions{".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp"};
    return std::ranges::find(extensions, lowercased(file.extension().native())) != extensions.end();
}

Picture readImageFile(const Path& file, Detail detail) {
    const Bytes bytes = mapFile(file);
    const std::string_view contents = bytes.text();
    try {
        if (contents.empty())
            throw Error("The file is empty.");
        if (contents.starts_with("\xFF\xD8"))
            return decodeJpeg(contents, detail);
        if (contents.starts_with("\x89PNG"))
            return decodePng(contents, detail);
        return decodeWithQt(contents, detail);
    } catch (const Error& cause) {
        throw Error("Cannot read the image ", file.string(), ". ", cause.what(), " Replace or remove it.");
    }
}

} // namespace cairn
