#include "core/platform/memory.h"

#include "core/base/error.h"
#include "core/platform/job_limits.h"

#include <unistd.h>

namespace cairn {

void requireMemory(double bytes, std::string_view what, std::string_view advice) {
    static const double installed = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
    static const double allowed = std::min(installed, readJobLimits().bytes);
    if (bytes > 0.9 * allowed)
        throw Error(what, " would need ", formatBytes(bytes), " of memory, and this ",
                    allowed < installed ? "job or container" : "machine", " has ", formatBytes(allowed), ". ", advice);
}

} // namespace cairn
