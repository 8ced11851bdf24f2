#include "core/platform/shared_library.h"

#include "core/base/error.h"

#include <dlfcn.h>

namespace cairn {

void* loadSymbol(const Path& library, const char* name) {
    void* const handle = ::dlopen(library.c_str(), RTLD_LAZY);
    void* const symbol = handle ? ::dlsym(handle, name) : nullptr;
    if (!symbol)
        throw Error(::dlerror()); // NOLINT(concurrency-mt-unsafe): glibc keeps this message for each thread.
    return symbol;
}

} // namespace cairn
