#pragma once

#include "core/data/dataset.h"
#include "core/run/storage/stored_run.h"
#include "core/run/training/live_run.h"

namespace cairn {

/// Rebuilds the past epochs of a run, by training again from the nearest checkpoint. It writes nothing.
class Replayer {
public:
    /// Without `data`, it is loaded when a replay first needs it, from `movedData` if that is given.
    explicit Replayer(StoredRun run, std::shared_ptr<const Dataset> data = {}, Path movedData = {});

    /// Throws an Error if the run has no such epoch, or if the replay does not end on the recorded score.
    RunCheckpoint checkout(std::int64_t epoch, const Progress& progress = {});
    /// Saves that checkpoint, unless the file is part of a run or of this run's data.
    RunCheckpoint saveEpoch(std::int64_t epoch, const Path& file, const Progress& progress = {});

    /// The next two are the steps of a replay, for those who want to look at each epoch.
    LiveRun& liveRun(const Progress& progress = {});
    /// One epoch, with any change of rate that was recorded there.
    LiveRun::Epoch advance(const Progress& progress = {});

    const StoredRun& run() const { return m_run; }
    const std::shared_ptr<const Dataset>& data(const Progress& progress = {});
    /// What a user should know about the checkouts so far.
    const std::vector<std::string>& notes() const { return m_notes; }

private:
    RunCheckpoint checkoutFromParent(std::int64_t epoch, const Progress& progress);
    void checkAgainstHistory(const RunCheckpoint& rebuilt);
    void keepWaypoint(const LiveRun& live);

    StoredRun m_run;
    std::shared_ptr<const Dataset> m_data;
    Path m_movedData;
    std::optional<LiveRun> m_live;
    /// Whether m_live stands at the end of a whole epoch of this run.
    bool m_onTrack = false;
    /// States met on the way, so that going back and forth over a run replays little.
    std::map<std::int64_t, RunState> m_waypoints;
    std::vector<std::string> m_notes;
};

/// Whether both are the same number, or both are NaN.
bool sameMeasure(double first, double second);

} // namespace cairn
