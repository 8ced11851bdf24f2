#include "core/run/training/session.h"

#include "core/base/lists.h"
#include "core/platform/message.h"

namespace cairn {
namespace {

using Activity = SessionStatus::Activity;

std::string describeDivergence(const EpochMetrics& metrics) {
    return concat("Training diverged at epoch ", formatCount(metrics.epoch), ": ",
                  std::isfinite(metrics.fit.loss) ? "a weight is no longer finite"
                  : std::isnan(metrics.fit.loss)  ? "the fit loss is NaN"
                                                  : "the fit loss is infinite",
                  metrics.epoch > 1 ? ". The best and the last finite checkpoint are intact" : "",
                  ". Lower the learning rate, or clip the norm of the gradient (train.clip_grad_norm).");
}

} // namespace

Session::Session(ReadyRun ready, double pace, bool step)
    : m_stepping(step),
      m_pace(pace),
      m_status{.epoch = ready.run.epoch(),
               .best = ready.run.best(),
               .rateChanges = ready.run.rateChanges(),
               .folder = ready.files.folder().path()},
      m_thread(&Session::work, this, std::move(ready.run), std::make_unique<RunWriter>(std::move(ready.files))) {}

Session::~Session() {
    stop(true);
}

template <typename Change>
void Session::steer(Change change) {
    const std::lock_guard lock(m_mutex);
    change();
    m_changed.notify_all();
}

void Session::pause() {
    steer([&] { m_paused = true; });
}

void Session::proceed() {
    steer([&] { m_paused = m_stepping = false; });
}

void Session::stepOneEpoch() {
    steer([&] {
        m_paused = false;
        m_stepping = true;
    });
}

void Session::saveElsewhere(const Path& folder) {
    steer([&] {
        m_elsewhere = folder;
        m_paused = false;
    });
}

void Session::stop(bool interruption) {
    steer([&] {
        if (m_stop.request_stop())
            m_interrupted = interruption;
    });
}

void Session::setPace(double epochsPerSecond) {
    steer([&] { m_pace = epochsPerSecond; });
}

void Session::setLearningRate(double rate) {
    steer([&] { m_newRate = rate; });
}

SessionStatus Session::drain(History& fresh) {
    const std::lock_guard lock(m_mutex);
    extend(fresh, m_fresh);
    m_fresh.clear();
    m_status.epochFraction = m_fraction;
    return m_status;
}

SessionStatus Session::finish(const Watcher& watch) {
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_changed.wait_for(lock, std::chrono::milliseconds(100), [&] { return m_status.activity == Activity::Ended; });
        lock.unlock();
        History fresh;
        SessionStatus status = drain(fresh);
        if (watch)
            watch(status, fresh);
        if (status.activity == Activity::Ended)
            return status;
        if (status.activity == Activity::WaitingForDisk)
            stop(true);
    }
}

void Session::waitWhilePaused(std::unique_lock<std::mutex>& lock) {
    if (!m_paused)
        return;
    const Clock::time_point start = Clock::now();
    if (m_status.activity == Activity::Training)
        m_status.activity = Activity::Paused;
    m_changed.wait(lock, [&] { return !m_paused || m_stop.stop_requested(); });
    m_status.activity = Activity::Training;
    m_secondsPaused += std::chrono::duration<double>(Clock::now() - start).count();
}

void Session::waitForDisk(std::unique_lock<std::mutex>& lock, RunWriter& writer) {
    while (!m_stop.stop_requested() && !(m_status.problem = writer.failure()).empty()) {
        m_status.activity = Activity::WaitingForDisk;
        m_paused = true;
        waitWhilePaused(lock);
        if (m_elsewhere)
            writer.moveTo(*std::exchange(m_elsewhere, std::nullopt));
        lock.unlock();
        writer.flush();
        lock.lock();
        m_status.folder = writer.folder();
    }
}

Ending Session::train(LiveRun& run, RunWriter& writer) {
    const Progress progress{m_stop.get_token(), [this](double fraction) {
                                m_fraction.store(fraction, std::memory_order_relaxed);
                                if (m_paused) {
                                    std::unique_lock lock(m_mutex);
                                    waitWhilePaused(lock);
                                }
                            }};
    Clock::time_point lastStart;
    while (!run.ending()) {
        std::unique_lock lock(m_mutex);
        waitForDisk(lock, writer);
        const auto due = [&] {
            const std::chrono::duration<double> gap(m_pace > 0 && !m_stepping ? 1 / m_pace : 0);
            return lastStart + std::chrono::duration_cast<Clock::duration>(gap);
        };
        while (Clock::now() < due() && !m_paused && !m_stop.stop_requested())
            m_changed.wait_until(lock, due());
        waitWhilePaused(lock);
        // Keeping to the timetable, not to the moment of waking, stops a fast pace from drifting slow.
        lastStart = std::max(due(), Clock::now() - std::chrono::milliseconds(5));
        const std::optional<double> newRate = std::exchange(m_newRate, std::nullopt);
        m_secondsPaused = 0;
        lock.unlock();

        LiveRun::Epoch epoch = run.advance(progress, newRate);
        epoch.metrics.seconds -= m_secondsPaused;
        // A checkpoint without a finite score is kept only if the run ends on it.
        const bool keep = !epoch.diverged && (std::isfinite(epoch.metrics.validation.loss) || run.ending());
        const auto state = keep || epoch.isBest ? std::make_shared<const RunState>(run.state()) : nullptr;
        writer.submit({{epoch.metrics}, epoch.isBest ? state : nullptr, state});

        lock.lock();
        m_fresh.push_back(epoch.metrics);
        m_fraction = 0;
        m_status.epoch = run.epoch();
        m_status.best = run.best();
        m_status.folder = writer.folder();
        if (newRate)
            m_status.rateChanges = run.rateChanges();
        if (std::exchange(m_stepping, false))
            m_paused = true;
        if (epoch.diverged) {
            m_status.problem = describeDivergence(epoch.metrics);
            return Ending::Diverged;
        }
    }
    return *run.ending();
}

void Session::work(LiveRun run, std::unique_ptr<RunWriter> writer) {
    Ending ending = Ending::Failed;
    std::string problem;
    try {
        ending = train(run, *writer);
    } catch (const Cancelled&) {
        ending = Ending::Stopped;
    } catch (const std::exception& error) {
        problem = messageOf(error);
    }
    writer->flush();
    std::unique_lock lock(m_mutex);
    if (ending == Ending::Diverged)
        problem = m_status.problem;
    waitForDisk(lock, *writer);
    try {
        if (const std::string failure = writer->failure(); !failure.empty())
            throw Error(failure, writer->isDeleted()
                                     ? concat(" Training has stopped at epoch ", formatCount(m_status.epoch),
                                              ", and nothing more was saved.")
                                     : " The run is as it was at its last save, and can be resumed from there.");
        if (ending != Ending::Stopped || !m_interrupted)
            writer->markEnded();
    } catch (const Error& error) {
        ending = Ending::Failed;
        problem = error.what();
    }
    m_status.folder = writer->folder();
    writer.reset();
    m_status.activity = Activity::Ended;
    m_status.ending = ending;
    m_status.problem = std::move(problem);
    m_changed.notify_all();
}

} // namespace cairn
