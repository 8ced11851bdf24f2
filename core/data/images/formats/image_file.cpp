#include "core/data/images/formats/image_file.h"

#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <unistd.h>

namespace cairn {
namespace {

/// Mapping a small file costs as much as decoding it, and makes the other threads wait.
Bytes contentsOf(const Path& path) {
    std::array<char, 32'768> start;
    const ssize_t size = ::read(File(path, O_RDONLY | O_NONBLOCK).descriptor(), start.data(), start.size());
    return size > 0 && size < std::ssize(start) ? Bytes::own(std::string(start.data(), size)) : mapFile(path);
}

} // namespace

bool isImageFile(const Path& file) {
    static constexpr std::array extensions{".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp"};
    return std::ranges::find(extensions, lowercased(file.extension().native())) != extensions.end();
}

Picture readImageFile(const Path& file, Detail detail) {
    const Bytes bytes = contentsOf(file);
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
