#pragma once

#include "core/run/storage/run_writer.h"
#include "core/run/training/live_run.h"

#include <atomic>

namespace cairn {

/// A run that is ready to train, with its folder locked.
struct ReadyRun {
    RunFiles files;
    LiveRun run;
    std::shared_ptr<const Dataset> data;
    /// The epochs so far.
    History history;
    std::vector<std::string> notes;
};

struct SessionStatus {
    enum class Activity { Training, Paused, WaitingForDisk, Ended };

    Activity activity = Activity::Training;
    /// Meaningful once it has ended, by when everything is on disk and the lock is free.
    Ending ending = Ending::Stopped;
    /// Why it is waiting for the disk, has diverged or has failed.
    std::string problem;
    std::int64_t epoch = 0;
    double epochFraction = 0;
    Best best;
    std::vector<RateChange> rateChanges;
    Path folder;
};

/// Trains a run on a worker thread. Any thread may steer it, and nothing here but setLearningRate() changes a number.
class Session {
public:
    /// `pace` is the most epochs a second, or 0 for full speed. With `step`, it pauses after one epoch.
    explicit Session(ReadyRun ready, double pace = 0, bool step = false);
    /// Stops as an interruption, and waits for the run to be saved.
    ~Session();

    void pause();
    /// Goes on after a pause, or tries the disk again.
    void proceed();
    /// Goes on to the end of an epoch, and pauses there.
    void stepOneEpoch();
    void saveElsewhere(const Path& folder);
    /// The run is saved as of its last whole epoch. The next start offers to resume an interruption.
    void stop(bool interruption = false);
    void setPace(double epochsPerSecond);
    /// From the next epoch on.
    void setLearningRate(double rate);

    /// Moves the epochs that ended since the last call to the end of `fresh`.
    SessionStatus drain(History& fresh);
    using Watcher = std::function<void(const SessionStatus&, const History& fresh)>;
    /// Waits for the end, with nobody there to ask: a disk that fails stops the run. `watch` is called ten times a
    /// second, and at the end.
    SessionStatus finish(const Watcher& watch = {});

private:
    using Clock = std::chrono::steady_clock;

    template <typename Change>
    void steer(Change change);
    void work(LiveRun run, std::unique_ptr<RunWriter> writer);
    Ending train(LiveRun& run, RunWriter& writer);
    void waitWhilePaused(std::unique_lock<std::mutex>& lock);
    void waitForDisk(std::unique_lock<std::mutex>& lock, RunWriter& writer);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::stop_source m_stop;
    std::atomic<bool> m_paused = false;
    std::atomic<double> m_fraction = 0;
    bool m_stepping;
    bool m_interrupted = false;
    double m_pace;
    double m_secondsPaused = 0;
    std::optional<double> m_newRate;
    std::optional<Path> m_elsewhere;
    History m_fresh;
    SessionStatus m_status;
    std::jthread m_thread;
};

} // namespace cairn
