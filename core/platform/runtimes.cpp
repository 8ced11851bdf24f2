#include "core/platform/runtimes.h"

#include "core/base/text.h"

#include <filesystem>
#include <malloc.h>
#include <unistd.h>

namespace cairn {

void keepFreedMemory() {
    // NOLINTBEGIN(concurrency-mt-unsafe): mallopt takes the allocator's own lock.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 512 << 20);
    ::mallopt(M_TOP_PAD, 64 << 20);
    // NOLINTEND(concurrency-mt-unsafe)
}

void clearEmptyOpenMpRegistration() {
    const std::filesystem::path file = concat("/dev/shm/__KMP_REGISTERED_LIB_", ::getpid(), '_', ::getuid());
    if (std::error_code absent; std::filesystem::file_size(file, absent) == 0)
        std::filesystem::remove(file, absent);
}

} // namespace cairn
