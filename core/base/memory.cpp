#include "core/base/memory.h"

#include "core/base/error.h"

#include <fstream>
#include <unistd.h>

namespace cairn {
namespace {

/// The machine's, or the container's share of it.
double installedMemory() {
    const double physical = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
    double share = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> share ? std::min(physical, share) : physical;
}

} // namespace

void requireMemory(double bytes, std::string_view what, std::string_view advice) {
    static const double installed = installedMemory();
    if (bytes > 0.9 * installed)
        throw Error(what, " would need ", formatBytes(bytes), " of memory, and this machine has ",
                    formatBytes(installed), ". ", advice);
}

} // namespace cairn
