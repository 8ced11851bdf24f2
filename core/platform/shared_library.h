#pragma once

#include "core/platform/file.h"

namespace cairn {

/// Loads a library for the rest of the process's life, and finds a symbol in it. Throws an Error with the system's
/// reason.
void* loadSymbol(const Path& library, const char* name);

} // namespace cairn
