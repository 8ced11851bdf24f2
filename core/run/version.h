#pragma once

#include <string>

namespace cairn {

/// Cairn's version, and those of the libraries that it is running on.
std::string versionText();

} // namespace cairn
