#pragma once

namespace cairn {

/// Stops glibc from handing freed blocks back to the system, only to fault them in again a step later.
void keepFreedMemory();

/// LLVM's OpenMP registers each process in a file, which it makes and then sizes. A process that is killed in between
/// leaves it empty, and the next one to get that process id maps it, and dies of SIGBUS. Call this before it loads.
void clearEmptyOpenMpRegistration();

} // namespace cairn
