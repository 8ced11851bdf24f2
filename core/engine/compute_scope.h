#pragma once

#include <memory>

namespace cairn {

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

} // namespace cairn
