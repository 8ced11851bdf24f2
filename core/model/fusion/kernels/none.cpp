#include "core/model/fusion/kernels.h"

namespace cairn {

const Kernels* fastKernels() {
    return nullptr;
}

} // namespace cairn
