#pragma once

#include <string_view>

namespace cairn::reading {

/// Throws an Error that names the format, if the file is one that often holds data but that the reader does not know.
void refuseForeignFormat(std::string_view file);

} // namespace cairn::reading
