#pragma once

#include "core/run/training/session.h"
#include "widgets/base/job.h"
#include "widgets/train/run_view.h"

#include <QElapsedTimer>
#include <QTimer>

namespace cairn {

/// The one run that this window is training. It gets the run ready off the window's thread, and then drains its
/// session on a timer.
class Training : public QObject {
    Q_OBJECT

public:
    using Launcher = std::function<ReadyRun(const Progress&)>;

    Training();

    /// With `step`, it pauses after one epoch.
    void launch(Launcher launcher, bool step = false);
    bool isActive() const { return m_session || m_launching.isBusy(); }
    /// Null unless a run is under way.
    Session* session() const { return m_session.get(); }
    void stop();
    void setPace(double epochsPerSecond);

    /// Of the newest run, which may have ended.
    const RunView& view() const { return m_view; }
    const SessionStatus& status() const { return m_status; }
    /// From the recent pace; empty until there is one.
    std::optional<double> secondsLeft() const;
    /// From the start of the session to its last save.
    double secondsTaken() const { return m_secondsTaken; }
    Job& launching() { return m_launching; }

signals:
    void began();
    void advanced();
    void ended();

private:
    void drain();

    std::unique_ptr<Session> m_session;
    /// Of the run that is under way.
    History m_history;
    RunView m_view;
    SessionStatus m_status;
    double m_pace = 0;
    QTimer m_timer;
    QElapsedTimer m_clock;
    double m_secondsTaken = 0;
    /// Both fade, so that their ratio is the recent pace.
    double m_recentSeconds = 0;
    double m_recentEpochs = 0;
    Job m_launching;
};

} // namespace cairn
