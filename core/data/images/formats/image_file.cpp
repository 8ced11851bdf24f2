#include "core/data/images/formats/image_file.h"

#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"
#include "core/platform/mapped_file.h"

#include <algorithm>
#include <fstream>

namespace cairn {
namespace {

using namespace std::string_view_literals;
using Decoder = Picture (*)(std::string_view, const Decoding&);

bool startsWithAny(std::string_view contents, std::initializer_list<std::string_view> signatures) {
    return std::ranges::any_of(signatures, [&](std::string_view one) { return contents.starts_with(one); });
}

Decoder decoderFor(std::string_view contents, bool raw) {
    if (contents.starts_with("\xFF\xD8"))
        return decodeJpeg;
    if (contents.starts_with("\x89PNG"))
        return decodePng;
    if (raw)
        return decodeWithQt;
    if (startsWithAny(contents, {"GIF87a", "GIF89a"}))
        return decodeGif;
    if (contents.starts_with("RIFF") && contents.size() >= 12 && contents.substr(8, 4) == "WEBP")
        return decodeWebp;
    if (startsWithAny(contents, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}))
        return decodeTiff;
    return startsWithAny(contents, {"P2", "P3", "P5", "P6"}) ? decodeNetpbm : decodeWithQt;
}

bool hasExtension(const Path& file, std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, lowercased(file.extension().native())) != extensions.end();
}

} // namespace

bool hasTorchvisionExtension(const Path& file) {
    return hasExtension(file, {".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp"});
}

bool hasImageExtension(const Path& file) {
    return hasTorchvisionExtension(file) ||
           hasExtension(file, {".gif", ".jfif", ".jpe", ".jif", ".pjpeg", ".pjp", ".mpo", ".apng", ".pbm", ".pnm"});
}

bool isImageFile(const Path& file) {
    if (std::error_code unreadable; file.has_extension() || !std::filesystem::is_regular_file(file, unreadable))
        return hasImageExtension(file);
    std::string start(12, '\0');
    std::ifstream(file).read(start.data(), std::ssize(start));
    const Decoder decoder = decoderFor(start, false);
    return decoder == decodeJpeg || decoder == decodePng || decoder == decodeGif || decoder == decodeWebp;
}

Picture readImageFile(const Path& file, const Decoding& decoding) {
    // Mapping a small file costs as much as decoding it, and makes the other threads wait.
    const Bytes bytes = mapFile(file, 32 << 10);
    Picture picture;
    try {
        if (bytes.size() == 0)
            throw Error("The file is empty.");
        bytes.guard([&] { picture = decoderFor(bytes.text(), decoding.raw)(bytes.text(), decoding); });
    } catch (const Error& cause) {
        throw Error("Cannot read the image ", file.string(), ". ", cause.what(), " Replace or remove it.");
    }
    return picture;
}

} // namespace cairn
