#include "widgets/train/training.h"

#include "core/base/lists.h"
#include "core/run/training/last_good_epoch.h"

namespace cairn {

using Activity = SessionStatus::Activity;
using State = RunSummary::State;

Training::Training() {
    connect(&m_timer, &QTimer::timeout, this, &Training::drain);
    connect(&m_launching, &Job::started, this, &Training::advanced);
    connect(&m_launching, &Job::ended, this, &Training::advanced);
    setPace(0);
}

void Training::launch(Launcher launcher, bool step) {
    m_launching.start(
        tr("Getting the run ready…"),
        [launcher = std::move(launcher), isFree = !m_session](const Progress& progress) {
            if (!isFree)
                throw Error(tr("Another run is training. Stop it first.").toStdString());
            ReadyRun ready = launcher(progress);
            RunView view = viewOf(ready.files.folder().path(), ready.run.record(), ready.run.state(), ready.history);
            extend(view.notes, ready.notes);
            return std::pair(std::move(ready), std::move(view));
        },
        [this, step](std::pair<ReadyRun, RunView> launched) {
            History history = launched.first.history;
            try {
                m_session = std::make_unique<Session>(std::move(launched.first), m_pace, step);
            } catch (const Error& error) {
                emit m_launching.failed(error.what(), std::current_exception());
                return;
            }
            m_history = std::move(history);
            m_view = std::move(launched.second);
            m_view.state = State::Training;
            m_status = {.epoch = m_view.epoch};
            m_secondsTaken = m_recentSeconds = m_recentEpochs = 0;
            m_clock.start();
            m_timer.start();
            emit began();
        });
}

void Training::stop() {
    m_launching.cancel();
    if (m_session)
        m_session->stop();
}

void Training::setPace(double epochsPerSecond) {
    m_pace = epochsPerSecond;
    // At full speed a frame takes time from the training, and within a tenth of a second still feels live.
    m_timer.setInterval(m_pace > 0 ? 25 : 85);
    if (m_session)
        m_session->setPace(m_pace);
}

std::optional<double> Training::secondsLeft() const {
    const double left = static_cast<double>(m_view.experiment.epochs - m_status.epoch) - m_status.epochFraction;
    return m_recentEpochs > 0 && m_secondsTaken > 0.5 ? std::optional(left * m_recentSeconds / m_recentEpochs)
                                                      : std::nullopt;
}

void Training::drain() {
    History fresh;
    const SessionStatus before = std::exchange(m_status, m_session->drain(fresh));
    const double now = static_cast<double>(m_clock.nsecsElapsed()) / 1e9;
    const double seconds = now - std::exchange(m_secondsTaken, now);
    if (m_status.activity == Activity::Training) {
        constexpr double fading = 0.99;
        m_recentSeconds = fading * m_recentSeconds + seconds;
        m_recentEpochs = fading * m_recentEpochs + static_cast<double>(m_status.epoch - before.epoch) +
                         m_status.epochFraction - before.epochFraction;
    }
    extend(m_history, fresh);
    m_view.curves.append(fresh);
    if (!fresh.empty())
        m_view.latestMae = fresh.back().validation.mae;
    std::tie(m_view.path, m_view.epoch, m_view.best, m_view.rateChanges) =
        std::tie(m_status.folder, m_status.epoch, m_status.best, m_status.rateChanges);
    if (m_status.activity != Activity::Ended) {
        if (!fresh.empty() || m_status.activity != before.activity || m_status.epochFraction != before.epochFraction ||
            m_status.problem != before.problem)
            emit advanced();
        return;
    }
    m_timer.stop();
    m_session.reset();
    constexpr std::array states{State::Finished, State::EarlyStopped, State::Diverged, State::Stopped,
                                State::Interrupted};
    m_view.state = states[static_cast<std::size_t>(m_status.ending)];
    m_view.epoch = lastGoodEpoch(m_status, std::exchange(m_history, {}));
    if (m_view.epoch != m_status.epoch)
        m_view.latestMae = notMeasured;
    emit ended();
}

} // namespace cairn
