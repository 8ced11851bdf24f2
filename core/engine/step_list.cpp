#include "core/engine/step_list.h"

#ifdef CAIRN_CUDA_GRAPHS
#include <ATen/cuda/CUDAGraph.h>
#endif

namespace cairn {
namespace {

/// Runs nothing. Without the CUDA toolkit's headers at build time, it returns the steps themselves.
StepList::Step record(const StepList::Step& steps) {
#ifdef CAIRN_CUDA_GRAPHS
    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    // Other threads may be training other runs meanwhile.
    graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    steps();
    graph->capture_end();
    return [graph] { graph->replay(); };
#else
    return steps;
#endif
}

} // namespace

void StepList::run(bool recordable) {
    const auto each = [this] {
        for (const Step& step : m_steps)
            step();
    };
    // cuBLAS and cuDNN set themselves up in their first calls, which cannot be recorded.
    constexpr int warmUps = 2;
    if (recordable && !m_replay && ++m_runs > warmUps)
        m_replay = record(each);
    if (m_replay)
        m_replay();
    else
        each();
}

} // namespace cairn
