#include "core/engine/fusion/kernels.h"

#include <algorithm>
#include <array>
#include <utility>

// Highway includes this file again for each instruction set. Only those that have been measured are kept.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/fusion/kernels/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
#include "core/engine/fusion/kernels/vectors.h"

#include "core/engine/fusion/kernels/channels.h"
#include "core/engine/fusion/kernels/pooling.h"
#include "core/engine/fusion/kernels/product.h"
#include "core/engine/fusion/kernels/update.h"

const Kernels* kernelTable() {
    static constexpr Kernels table{lanes == 16 ? "AVX-512" : "AVX2",
                                   lanes,
                                   multiply,
                                   multiplyTransposed,
                                   transpose,
                                   applyEpilogue,
                                   update,
                                   pool,
                                   unpool,
                                   addSparse,
                                   addMoments,
                                   mapChannels};
    return &table;
}
#else
const Kernels* kernelTable() {
    return nullptr;
}
#endif

} // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(kernelTable);

const Kernels* fastKernels() {
    return HWY_DYNAMIC_DISPATCH(kernelTable)();
}

} // namespace cairn
#endif
