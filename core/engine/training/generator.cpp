#include "core/engine/training/generator.h"

#include "core/base/error.h"
#include "core/engine/weights.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/randperm.h>

#include <algorithm>

namespace cairn {
namespace {

std::vector<std::int64_t> toVector(const at::Tensor& numbers) {
    const auto* const start = numbers.const_data_ptr<std::int64_t>();
    return {start, start + numbers.numel()};
}

} // namespace

Generator::Generator(std::int64_t seed, Device device)
    : m_generator(std::make_unique<at::Generator>(
          device == Device::Cpu ? at::detail::createCPUGenerator()
                                : at::globalContext().getAcceleratorHooksInterface(at::kCUDA).getNewGenerator(0))) {
    m_generator->set_current_seed(seed);
}

Generator::~Generator() = default;

void Generator::seed(std::int64_t seed) {
    m_generator->set_current_seed(seed);
}

Array Generator::state() const {
    const at::Tensor state = m_generator->get_state();
    return {DType::UInt8, {state.numel()}, copyBytes(state)};
}

void Generator::setState(const Array& state) {
    if (state.dtype() != DType::UInt8 || state.shape() != this->state().shape())
        throw Error("This is not the state of a CPU random generator.");
    const at::Tensor bytes = at::empty(state.shape(), at::kByte);
    auto* next = static_cast<std::byte*>(bytes.mutable_data_ptr());
    state.streamBytes([&](std::span<const std::byte> piece) { next = std::ranges::copy(piece, next).out; });
    try {
        m_generator->set_state(bytes);
    } catch (const c10::Error&) {
        throw Error("The state of the random generator is damaged.");
    }
}

std::vector<std::int64_t> Generator::dataLoaderOrder(std::int64_t rows) {
    // The loader first draws a seed for its workers, and its sampler ends with a permutation that it does not use.
    at::empty({}, at::kLong).random_(aten());
    at::Tensor order = at::randperm(rows, aten());
    std::vector<std::int64_t> used = toVector(order);
    at::randperm_out(order, rows, aten());
    return used;
}

std::vector<std::int64_t> Generator::integers(std::int64_t count, std::int64_t limit) {
    return toVector(at::empty({count}, at::kLong).random_(limit, aten()));
}

} // namespace cairn
