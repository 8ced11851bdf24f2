#pragma once

#include <deque>
#include <functional>

namespace cairn {

/// Steps to run in order, again and again. On a GPU they are recorded once as a CUDA graph, which is then replayed.
class StepList {
public:
    using Step = std::function<void()>;

    void append(Step step) { m_steps.push_back(std::move(step)); }
    void prepend(Step step) { m_steps.push_front(std::move(step)); }
    bool isEmpty() const { return m_steps.empty(); }
    /// With `recordable`, the steps launch the same kernels on the same memory every time, and never wait for them.
    void run(bool recordable);

private:
    std::deque<Step> m_steps;
    int m_runs = 0;
    Step m_replay;
};

} // namespace cairn
