#pragma once

#include "core/base/array.h"
#include "core/train/device.h"

namespace at {
struct Generator;
}

namespace cairn {

/// A random generator of its own, drawing as `torch.Generator().manual_seed(seed)` does.
class Generator {
public:
    explicit Generator(std::int64_t seed, Device device = Device::Cpu);
    ~Generator();

    void seed(std::int64_t seed);
    /// As `get_state()` gives it.
    Array state() const;
    /// Throws an Error if these are not the bytes of such a generator.
    void setState(const Array& state);

    /// One epoch's order, taking from the generator exactly what a shuffling DataLoader takes.
    std::vector<std::int64_t> dataLoaderOrder(std::int64_t rows);
    /// Whole numbers from 0 up to `limit`, which is left out.
    std::vector<std::int64_t> integers(std::int64_t count, std::int64_t limit);

    const at::Generator& aten() const { return *m_generator; }

private:
    std::unique_ptr<at::Generator> m_generator;
};

} // namespace cairn
