#include "app/stop_signals.h"

#include <csignal>
#include <cstdlib>

namespace cairn {

StopSignals::StopSignals() {
    sigset_t watched;
    ::sigemptyset(&watched);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        ::sigaddset(&watched, signal);
    sigset_t blocked = watched;
    // A file that passes `ulimit -f` is then a failed write, which is reported, and not a sudden death.
    ::sigaddset(&blocked, SIGXFSZ);
    ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    m_watcher = std::jthread([this, watched](const std::stop_token& closing) {
        for (int signal = 0; ::sigwait(&watched, &signal) == 0 && !closing.stop_requested();) {
            if (m_signal.exchange(signal) != 0)
                std::_Exit(exitStatus());
            m_stop.request_stop();
        }
    });
}

StopSignals::~StopSignals() {
    m_watcher.request_stop();
    ::pthread_kill(m_watcher.native_handle(), SIGHUP);
}

} // namespace cairn
