#pragma once

#include <memory>
#include <string>

namespace cairn {

class Network;

/// Must come before any use of ATen, since the programs start without it. A ComputeScope calls it.
void loadLibTorch();

/// Readies the calling thread for the engine while it lives: its thread count, no autograd, and where it can no
/// denormals. The count is set on every entry, because a new thread inherits whichever one any thread set last.
class ComputeScope {
public:
    explicit ComputeScope(int threads);
    ~ComputeScope();

private:
    struct Guards;
    std::unique_ptr<Guards> m_guards;
};

/// One thread for small steps, where waking a second costs more than it saves.
int threadsFor(const Network& network, std::int64_t batchRows);

/// What decides the last bits of a result, besides the run's own record.
struct Machine {
    int engine = 0;
    std::string libtorch;
    std::string libraries;
    std::string processor;
    std::string instructions;
    /// Empty for a run on the processor.
    std::string gpu;

    bool operator==(const Machine&) const = default;
};

Machine thisMachine(bool withGpu = false);

} // namespace cairn
