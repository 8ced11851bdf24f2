#pragma once

#include "core/data/images/picture.h"

#include <string_view>

// Each decoder drops alpha as PIL does, and throws an Error with the cause alone: the caller knows the file's name.
// JPEG and PNG do not go through Qt, which pads a truncated JPEG with grey and lets libpng write to the terminal.

namespace cairn {

inline constexpr std::string_view imageEndsEarly = "The file ends before the image does.";

Picture decodeJpeg(std::string_view file, Detail detail);
Picture decodePng(std::string_view file, Detail detail);
Picture decodeWithQt(std::string_view file, Detail detail);

} // namespace cairn
