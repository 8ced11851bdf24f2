#pragma once

#include <string_view>

namespace cairn {

/// Throws an Error, "<what> would need <size> of memory ... <advice>", if this machine does not have that much.
void requireMemory(double bytes, std::string_view what, std::string_view advice);

} // namespace cairn
