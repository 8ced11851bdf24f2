#pragma once

#include "core/run/storage/run_files.h"

#include <condition_variable>
#include <thread>

namespace cairn {

/// Commits a run on a thread of its own, a few times a second at most, so that training never waits for the disk.
/// Any thread may call it.
class RunWriter {
public:
    explicit RunWriter(RunFiles files);

    void submit(Unsaved unsaved);
    /// Commits what is waiting, even after a failure, and waits for the outcome. True if all is now on disk.
    bool flush();
    /// Makes the next commit move the run to this folder.
    void moveTo(const Path& folder);
    /// Why the last commit failed; empty if it did not. What it could not write is kept, and waits for flush().
    std::string failure() const;
    /// These two are as of the last commit.
    Path folder() const;
    bool isDeleted() const;
    /// Stops the thread, and says in the lock that training has ended on purpose.
    void markEnded();

private:
    void work(const std::stop_token& stop);

    RunFiles m_files;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    Unsaved m_waiting;
    Path m_folder;
    std::optional<Path> m_destination;
    std::string m_failure;
    bool m_isDeleted = false;
    std::int64_t m_flushesAsked = 0;
    std::int64_t m_flushesDone = 0;
    std::jthread m_thread;
};

} // namespace cairn
