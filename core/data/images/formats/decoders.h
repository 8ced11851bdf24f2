#pragma once

#include "core/data/images/picture.h"

#include <string_view>

// Each decoder throws an Error with the cause alone: the caller knows the file's name.
// JPEG and PNG do not go through Qt, which pads a truncated JPEG with grey and lets libpng write to the terminal.

namespace cairn {

inline constexpr std::string_view imageEndsEarly = "The file ends before the image does.";

Picture decodeJpeg(std::string_view file, const Decoding& decoding);
Picture decodePng(std::string_view file, const Decoding& decoding);
Picture decodeWithQt(std::string_view file, const Decoding& decoding);

// These add what Qt loses, and so are not for raw pixels.

Picture decodeTiff(std::string_view file, const Decoding& decoding);
Picture decodeWebp(std::string_view file, const Decoding& decoding);
Picture decodeGif(std::string_view file, const Decoding& decoding);
/// PGM and PPM.
Picture decodeNetpbm(std::string_view file, const Decoding& decoding);

} // namespace cairn
