#pragma once

#include <exception>
#include <string>

namespace cairn {

/// What to tell the user: an Error's own words, or one sentence for whatever a library has thrown.
std::string messageOf(const std::exception& error);

} // namespace cairn
