#include "core/base/memory.h"

#include "core/base/error.h"

#include <unistd.h>

namespace cairn {

void requireMemory(double bytes, std::string_view what, std::string_view advice) {
    const double installed = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
    if (bytes > 0.9 * installed)
        throw Error(what, " would need ", formatBytes(bytes), " of memory, and this machine has ",
                    formatBytes(installed), ". ", advice);
}

} // namespace cairn
