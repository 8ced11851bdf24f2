#pragma once

#include "core/run/logs/event_file.h"
#include "core/run/storage/metrics_file.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/run/storage/run_lock.h"
#include "core/run/storage/snapshot_store.h"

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

/// Writes one run's folder, under its lock, so that a crash at any moment leaves a run that resumes. It follows that
/// folder if it is renamed, and touches no other.
class RunFiles {
public:
    using Name = Path (RunFolder::*)() const;

    /// Throws an Error if another process is writing there.
    explicit RunFiles(HeldFolder folder);
    /// Lays down a new run, whole. `best` is the checkpoint of its best epoch so far, if it has one.
    static RunFiles create(const Path& folder, const RunRecord& record, const RunState& start, const History& history,
                           const RunCheckpoint* best);

    /// Takes over an existing run at the last epoch of `history`, and trims whatever is newer.
    void reopen(const RunRecord& record, const History& history, std::int64_t epoch);
    void save(Name name, const RunRecord& record, const RunState& state);
    /// Metrics, then best, then latest. After an Error, the same can be committed again.
    void commit(const Unsaved& unsaved);
    /// A copy of the run in an unused folder, to go on writing there. It works even if the run has been deleted.
    RunFiles copyTo(const Path& other) const;

    /// By its present name.
    RunFolder folder() const { return RunFolder(place()); }
    Path place() const { return m_held.place(); }
    bool isDeleted() const { return !m_lock.isInPlace(); }
    void markTraining(bool training) { m_lock.markTraining(training); }

private:
    using Checkpoints = std::vector<std::pair<Name, RunCheckpoint>>;

    static RunFiles layDown(const Path& folder, const RunRecord& record, std::string_view metrics,
                            const Checkpoints& checkpoints);
    void adopt(const RunRecord& record, std::size_t metricsBytes);
    void requireInPlace() const;
    void keepOpen();

    HeldFolder m_held;
    RunFolder m_folder;
    RunLock m_lock;
    RunRecord m_record;
    std::optional<SnapshotStore> m_snapshots;
    std::optional<EventWriter> m_events;
    /// The length of metrics.csv at the last whole commit.
    std::size_t m_metricsBytes = 0;
    /// The files of that commit, which stay readable if they are deleted.
    std::map<Path, std::unique_ptr<File>> m_open;
};

} // namespace cairn
