#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <algorithm>

namespace cairn {
namespace {

/// Counts no further than 2. Qt reads a truncated frame without complaint.
int countWholeFrames(std::string_view file) {
    const auto byteAt = [&](std::size_t at) { return at < file.size() ? static_cast<unsigned char>(file[at]) : 0U; };
    const auto paletteSize = [](unsigned flags) { return flags & 0x80 ? 6U << (flags & 7) : 0U; };
    int frames = 0;
    for (std::size_t at = 13 + paletteSize(byteAt(10)); frames < 2 && at < file.size() && file[at] != ';'; ++at) {
        const bool isFrame = file[at] == ',';
        if (!isFrame && file[at] != '!')
            continue;
        at += isFrame ? 11 + paletteSize(byteAt(at + 9)) : 2;
        while (byteAt(at) != 0)
            at += 1 + byteAt(at);
        frames += isFrame && at < file.size();
    }
    return frames;
}

/// Qt hides the palette.
bool isAllGrey(const Picture& picture) {
    const auto green = picture.planes.begin() + picture.area();
    return std::equal(green, picture.planes.end(), picture.planes.begin());
}

} // namespace

Picture decodeGif(std::string_view file, const Decoding& /*decoding*/) {
    const int frames = countWholeFrames(file);
    if (frames == 0)
        throw Error(imageEndsEarly);
    Picture picture = decodeWithQt(file, {Detail::Pixels});
    if (isAllGrey(picture))
        picture.makeGrey();
    picture.hasMoreFrames = frames > 1;
    return picture;
}

} // namespace cairn
