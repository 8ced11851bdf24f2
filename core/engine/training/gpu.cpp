#include "core/engine/training/gpu.h"

#include "core/base/error.h"
#include "core/platform/hardware.h"

#include <ATen/Context.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace cairn {

struct Gpu::Stream {
    c10::Stream own = c10::impl::VirtualGuardImpl(at::kCUDA).getStreamFromGlobalPool({at::kCUDA, 0});
};

bool Gpu::isAvailable() {
    return at::hasCUDA();
}

std::string Gpu::model() {
    const std::string model = gpuModel();
    return model.empty() ? "a CUDA device" : model;
}

Gpu::Gpu() {
    if (!isAvailable())
        throw Error("train.device is \"cuda\", but this LibTorch has no CUDA, or finds no GPU. Set it to \"cpu\", or "
                    "build Cairn with CAIRN_LIBTORCH naming a LibTorch that has CUDA.");
    at::Context& context = at::globalContext();
    context.lazyInitDevice(at::kCUDA);
    context.setDeterministicCuDNN(true);
    // TF32 would keep only ten bits of each float in a convolution.
    context.setAllowTF32CuDNN(false);
    m_stream = std::make_unique<Stream>();
}

Gpu::~Gpu() = default;

void Gpu::run(const std::function<void()>& work) const {
    const c10::StreamGuard guard(m_stream->own);
    try {
        work();
    } catch (const c10::OutOfMemoryError&) {
        throw Error("The GPU is out of memory. Lower train.batch_size, make the network narrower, or set train.device "
                    "to \"cpu\".");
    }
    m_stream->own.synchronize();
}

} // namespace cairn
