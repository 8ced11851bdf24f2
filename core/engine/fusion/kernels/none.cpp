#include "core/engine/fusion/kernels.h"

namespace cairn {

const Kernels* fastKernels() {
    return nullptr;
}

} // namespace cairn
