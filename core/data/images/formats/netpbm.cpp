#include "core/base/error.h"
#include "core/data/images/formats/decoders.h"

#include <QtEndian>

#include <algorithm>
#include <charconv>

namespace cairn {
namespace {

/// Removes the next number, and the space and comments before it. Gives -1 if there is none.
int takeNumber(std::string_view& text) {
    while (!text.empty() && (text.front() == '#' || text.front() <= ' '))
        text.remove_prefix(text.front() == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    int number = -1;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
}

int takeTwoBytes(std::string_view& bytes) {
    const int level = qFromBigEndian<quint16>(bytes.data());
    bytes.remove_prefix(2);
    return level;
}

} // namespace

Picture decodeNetpbm(std::string_view file, const Decoding& decoding) {
    std::string_view rest = file.substr(2);
    const int width = takeNumber(rest);
    const int height = takeNumber(rest);
    const std::int64_t white = takeNumber(rest);
    // Qt would reduce deeper levels to 8 bits before it is known how many are in use.
    if (width < 1 || height < 1 || white <= 255 || white > 65535)
        return decodeWithQt(file, decoding);

    Picture picture{file[1] == '2' || file[1] == '5' ? 1 : 3, height, width};
    if (decoding.detail == Detail::Header)
        return picture;
    // In digits as in binary, a level takes at least two bytes.
    if ((std::ssize(rest) - (file[1] >= '5')) / 2 / picture.channels < picture.area())
        throw Error(imageEndsEarly);
    rest.remove_prefix(1);
    picture.allocate();
    std::vector<std::uint16_t> levels(picture.width * picture.channels);
    for (int row = 0; row < height; ++row) {
        for (std::uint16_t& level : levels) {
            const std::int64_t stored = file[1] >= '5' ? takeTwoBytes(rest) : takeNumber(rest);
            if (stored < 0)
                throw Error(imageEndsEarly);
            level = static_cast<std::uint16_t>((std::min(stored, white) * 65535 + white / 2) / white);
        }
        picture.setDeepRow(row, levels.data(), picture.channels, decoding.bits);
    }
    return picture;
}

} // namespace cairn
