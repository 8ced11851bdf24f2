#include "core/run/training/replay.h"

#include "core/run/library/label.h"
#include "core/run/run_data.h"
#include "core/run/storage/expendable.h"

#include <algorithm>

namespace cairn {

Replayer::Replayer(StoredRun run, std::shared_ptr<const Dataset> data, Path movedData)
    : m_run(std::move(run)), m_data(std::move(data)), m_movedData(std::move(movedData)) {}

const std::shared_ptr<const Dataset>& Replayer::data(const Progress& progress) {
    if (!m_data)
        m_data = loadRunData(m_run.record, m_movedData, progress);
    return m_data;
}

LiveRun& Replayer::liveRun(const Progress& progress) {
    if (!m_live) {
        const Dataset& dataset = *data(progress);
        m_live.emplace(m_run.record, dataset);
    }
    return *m_live;
}

LiveRun::Epoch Replayer::advance(const Progress& progress) {
    const std::vector<RateChange>& changes = m_run.latest.rateChanges;
    const auto change = std::ranges::find(changes, m_live->epoch(), &RateChange::afterEpoch);
    return m_live->advance(progress, change == changes.end() ? std::nullopt : std::optional(change->rate));
}

RunCheckpoint Replayer::checkout(std::int64_t epoch, const Progress& progress) {
    const Origin& origin = m_run.record.origin;
    if (epoch < 0 || epoch > m_run.latest.epoch())
        throw Error(m_run.folder.path().string(), " has no epoch ", epoch, ". Its latest is ", m_run.latest.epoch(),
                    '.');
    if (epoch < origin.epoch)
        return checkoutFromParent(epoch, progress);

    RunState nearest = nearestCheckpoint(m_run.folder, epoch).state;
    if (nearest.epoch() == epoch)
        return {m_run.record, nearest};
    if (const auto after = m_waypoints.upper_bound(epoch);
        after != m_waypoints.begin() && std::prev(after)->first > nearest.epoch())
        nearest = std::prev(after)->second;
    LiveRun& live = liveRun(progress);
    if (!std::exchange(m_onTrack, false) || live.epoch() < nearest.epoch() || live.epoch() > epoch)
        live.restore(nearest);
    const std::int64_t first = live.epoch();
    for (double seconds = 0; live.epoch() < epoch;) {
        constexpr double secondsBetweenWaypoints = 0.015;
        seconds += advance(progress.part(live.epoch() - first, epoch - first)).metrics.seconds;
        if (seconds > secondsBetweenWaypoints) {
            keepWaypoint(live);
            seconds = 0;
        }
    }
    m_onTrack = true;
    RunCheckpoint rebuilt{m_run.record, live.state()};
    checkAgainstHistory(rebuilt);
    return rebuilt;
}

RunCheckpoint Replayer::saveEpoch(std::int64_t epoch, const Path& file, const Progress& progress) {
    RunCheckpoint checkpoint = checkout(epoch, progress);
    // Only now is it settled where the data lies.
    requireExpendable(file, {m_run.folder.path(), m_movedData}, m_run.record.experiment.data);
    saveRunCheckpoint(file, checkpoint.record, checkpoint.state);
    return checkpoint;
}

void Replayer::keepWaypoint(const LiveRun& live) {
    constexpr std::int64_t budget = 128 << 20;
    const RunState& state = m_waypoints[live.epoch()] = live.state();
    // The generators, and the weights with two moments each.
    std::int64_t bytes = 16 << 10;
    for (const NamedArray& tensor : state.trainer.model)
        bytes += 3 * tensor.array.byteSize();
    if (bytes * std::ssize(m_waypoints) > budget)
        m_waypoints.clear();
}

RunCheckpoint Replayer::checkoutFromParent(std::int64_t epoch, const Progress& progress) {
    const Origin& origin = m_run.record.origin;
    const std::string begins = concat("This run's record begins at epoch ", origin.epoch, ", so epoch ", epoch);
    if (origin.kind != Origin::Kind::Branch)
        throw Error(begins, " cannot be rebuilt: it was trained before ", origin.source.string(), " was saved.");
    const Path parent = currentPlaceOf(origin.source);
    if (!RunFolder(parent).holdsRun() || parent == m_run.folder.path())
        throw Error(begins, " belongs to its parent, which is no longer at ", origin.source.string(),
                    ". Put it back there, or take that epoch from the parent itself.");
    RunCheckpoint inherited = Replayer(openRun(parent), m_data, m_movedData).checkout(epoch, progress);
    const EpochMetrics* recorded = findEpoch(m_run.history, epoch);
    if (recorded && !sameMeasure(recorded->validation.loss, inherited.state.validation.loss))
        throw Error(begins, " belongs to its parent, but ", origin.source.string(), " now holds another run.");
    return inherited;
}

void Replayer::checkAgainstHistory(const RunCheckpoint& rebuilt) {
    const EpochMetrics* recorded = findEpoch(m_run.history, rebuilt.state.epoch());
    if (!recorded || sameMeasure(recorded->validation.loss, rebuilt.state.validation.loss))
        return;
    const std::string difference =
        concat("Replaying epoch ", recorded->epoch, " gives a val_loss of ", formatExact(rebuilt.state.validation.loss),
               ", but the run recorded ", formatExact(recorded->validation.loss), ". ");
    std::string caveat = machineCaveat(m_run.record.machine);
    if (caveat.empty())
        caveat = machineCaveat(nearestCheckpoint(m_run.folder, m_run.record.origin.epoch).record.machine);
    if (caveat.empty())
        throw Error(difference, "Its files may have been altered; verify will say where.");
    m_notes.push_back(difference + caveat);
}

bool sameMeasure(double first, double second) {
    return first == second || (std::isnan(first) && std::isnan(second));
}

} // namespace cairn
