#include "core/engine/allocator.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>

namespace cairn {
namespace {

/// The byte before the data says how far back its block begins.
class ReusingAllocator : public c10::Allocator {
public:
    c10::DataPtr allocate(std::size_t size) override {
        auto* const block = new std::uint8_t[size + c10::gAlignment];
        const std::size_t gap = c10::gAlignment - reinterpret_cast<std::uintptr_t>(block) % c10::gAlignment;
        block[gap - 1] = static_cast<std::uint8_t>(gap);
        return {block + gap, block + gap, release, c10::kCPU};
    }

    c10::DeleterFnPtr raw_deleter() const override { return release; }
    void copy_data(void* to, const void* from, std::size_t size) const override { default_copy_data(to, from, size); }

private:
    static void release(void* data) {
        if (auto* const start = static_cast<std::uint8_t*>(data))
            delete[] (start - start[-1]);
    }
};

} // namespace

void useReusingAllocator() {
    // A sanitizer has an allocator of its own, and should see the true end of each tensor.
#ifndef __SANITIZE_ADDRESS__
    // It is never destroyed, since tensors may be made and freed until the process ends.
    [[maybe_unused]] static const bool isSet = (c10::SetCPUAllocator(new ReusingAllocator, 1), true);
#endif
}

} // namespace cairn
