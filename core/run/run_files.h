#pragma once

#include "core/run/logs/event_file.h"
#include "core/run/metrics_file.h"
#include "core/run/run_checkpoint.h"
#include "core/run/run_lock.h"
#include "core/run/snapshot_shelf.h"

namespace cairn {

/// Training that has not yet reached the disk.
struct Unsaved {
    History metrics;
    /// Null where nothing has changed.
    std::shared_ptr<const RunState> best;
    std::shared_ptr<const RunState> latest;

    bool empty() const { return metrics.empty() && !best && !latest; }
    /// Adds what came after it.
    void append(Unsaved later);
};

/// Writes one run's folder, under its lock, so that a crash at any moment leaves a run that resumes.
class RunFiles {
public:
    /// Throws an Error if another process is writing there.
    explicit RunFiles(RunFolder folder);

    /// Lays down a new run. `best` is the checkpoint of its best epoch so far, if it has one.
    void create(const RunRecord& record, const RunState& start, const History& history, const RunCheckpoint* best);
    /// Takes over an existing run at the last epoch of `history`, and trims whatever is newer.
    void reopen(const RunRecord& record, const History& history, std::int64_t epoch);
    /// Metrics, then best, then latest. After an Error, the same can be committed again.
    void commit(const Unsaved& unsaved);
    /// A copy of the run in an unused folder, to go on writing there.
    RunFiles copyTo(const RunFolder& other) const;

    const RunFolder& folder() const { return m_folder; }
    void markTraining(bool training) { m_lock.markTraining(training); }

private:
    void adopt(const RunRecord& record, std::string_view metrics);

    RunFolder m_folder;
    RunLock m_lock;
    RunRecord m_record;
    std::optional<SnapshotShelf> m_shelf;
    std::optional<EventWriter> m_events;
    /// The length of metrics.csv at the last whole commit.
    std::size_t m_metricsBytes = 0;
};

} // namespace cairn
