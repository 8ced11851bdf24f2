#pragma once

#include <cstddef>
#include <optional>

namespace cairn {

bool stderrIsTerminal();
/// The columns that the terminal on stderr has now. Empty if it does not say.
std::optional<std::size_t> terminalWidth();

} // namespace cairn
