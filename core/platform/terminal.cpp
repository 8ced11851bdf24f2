#include "core/platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace cairn {

bool stderrIsTerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

std::optional<std::size_t> terminalWidth() {
    winsize size{};
    ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 ? std::optional<std::size_t>(size.ws_col) : std::nullopt;
}

} // namespace cairn
