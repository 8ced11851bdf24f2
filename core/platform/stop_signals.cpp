#include "core/platform/stop_signals.h"

#include <csignal>
#include <cstdlib>

namespace cairn {

StopSignals::StopSignals() {
    sigset_t watched;
    ::sigemptyset(&watched);
    ::sigaddset(&watched, SIGINT);
    ::sigaddset(&watched, SIGTERM);
    // nohup has it ignored, which blocking it would undo.
    if (struct sigaction hangUp{}; ::sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN)
        ::sigaddset(&watched, SIGHUP);
    sigset_t blocked = watched;
    // A file that passes `ulimit -f` is then a failed write, which is reported, and not a sudden death.
    ::sigaddset(&blocked, SIGXFSZ);
    ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    m_watcher = std::jthread([this, watched](const std::stop_token& closing) {
        using Clock = std::chrono::steady_clock;
        Clock::time_point first;
        for (int signal = 0; ::sigwait(&watched, &signal) == 0 && !closing.stop_requested();) {
            if (m_signal == 0) {
                m_signal = signal;
                first = Clock::now();
                m_stop.request_stop();
            } else if (signal == SIGINT && Clock::now() - first > std::chrono::seconds(1)) {
                std::_Exit(exitStatus());
            }
        }
    });
}

StopSignals::~StopSignals() {
    m_watcher.request_stop();
    ::pthread_kill(m_watcher.native_handle(), SIGINT);
}

} // namespace cairn
