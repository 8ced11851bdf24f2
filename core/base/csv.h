#pragma once

#include <string>
#include <string_view>

namespace cairn {

/// A user's text as a CSV field. An apostrophe goes before text that a spreadsheet would run as a formula.
std::string csvText(std::string_view text);

} // namespace cairn
