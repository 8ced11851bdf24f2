#include "core/engine/compute_scope.h"

#include "core/engine/allocator.h"
#include "core/engine/fusion/team.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/LegacyTypeDispatch.h>

#include <mutex>

namespace cairn {

struct ComputeScope::Guards {
    at::AutoDispatchBelowADInplaceOrView noAutograd;
};

ComputeScope::ComputeScope(int threads) : m_guards(std::make_unique<Guards>()) {
    useReusingAllocator();
    if (at::get_num_threads() != threads) {
        // Setting the count also rebuilds a pool that the whole process shares.
        static std::mutex pool;
        const std::lock_guard lock(pool);
        at::set_num_threads(threads);
    }
    // The moments of a unit that has died decay into denormals, which are many times slower to compute with.
    // LLVM's OpenMP undoes this when a team joins, so it must never depend on whether the machine is busy.
    runWholeTeam(threads, [](int) { at::globalContext().setFlushDenormal(true); });
}

ComputeScope::~ComputeScope() {
    at::globalContext().setFlushDenormal(false);
}

} // namespace cairn
