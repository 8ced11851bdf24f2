#pragma once

namespace cairn {

/// Has ATen take its memory from plain malloc, once for the process. glibc's own aligned allocation cannot reuse a
/// block that it has freed while a small one lies beside it, so a loop that makes one tensor again and again grew by
/// each.
void useReusingAllocator();

} // namespace cairn
