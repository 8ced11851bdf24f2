#pragma once

#include <functional>
#include <memory>
#include <string>

namespace cairn {

/// One run's place on the first CUDA device: a stream of its own, and kernels that give the same bits every time.
class Gpu {
public:
    /// Whether LibTorch has CUDA, and finds a device.
    static bool isAvailable();
    static std::string model();

    /// Throws an Error if there is none.
    Gpu();
    ~Gpu();

    /// Queues the work's kernels on the stream, and waits for them at its end. Running out of memory is an Error.
    void run(const std::function<void()>& work) const;

private:
    struct Stream;

    std::unique_ptr<Stream> m_stream;
};

} // namespace cairn
