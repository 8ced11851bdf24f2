#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace cairn {

/// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop. `timeout`, systemd and a closing terminal send several at
/// once, so only a further Ctrl-C, a second or more later, ends the process unsaved.
/// Make it before any other thread, since threads inherit the mask that keeps the signals away from them.
class StopSignals {
public:
    StopSignals();
    ~StopSignals();

    std::stop_token token() const { return m_stop.get_token(); }
    /// What a shell reports for a process that the signal killed.
    int exitStatus() const { return 128 + m_signal; }

private:
    std::stop_source m_stop;
    std::atomic<int> m_signal = 0;
    std::jthread m_watcher;
};

} // namespace cairn
