#include "core/run/library/summary.h"

#include "core/experiment/ending.h"
#include "core/platform/mapped_file.h"
#include "core/platform/message.h"
#include "core/run/storage/metrics_file.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/run/storage/run_lock.h"

namespace cairn {
namespace {

using State = RunSummary::State;

State stateOf(const RunFolder& folder, const RunCheckpoint& latest, const History& sampled) {
    const RunLock::State lock = RunLock::stateOf(folder);
    if (lock == RunLock::State::Held)
        return State::Training;
    const RunRecord& record = latest.record;
    const std::int64_t epoch = latest.state.epoch();
    if (const auto ending = endingAt(record.experiment, epoch, latest.state.best, record.origin.epoch))
        return ending == Ending::Finished ? State::Finished : State::EarlyStopped;
    if (lock == RunLock::State::Abandoned)
        return State::Interrupted;
    return !sampled.empty() && sampled.back().epoch > epoch ? State::Diverged : State::Stopped;
}

} // namespace

std::string_view stateName(State state) {
    constexpr std::array names{"training", "finished", "stopped early", "stopped", "interrupted",
                               "diverged", "damaged",  "sweep",         "log"};
    return names[static_cast<std::size_t>(state)];
}

RunSummary summariseRun(const Path& path) {
    constexpr std::size_t curvePoints = 40;
    RunSummary summary{path};
    try {
        const RunFolder folder(path);
        summary.changed = std::filesystem::last_write_time(folder.experiment());
        summary.label = readLabel(folder);
        // Mapped and not copied: Cairn replaces its own files by renaming, and none of the weights is read here.
        const Path file = std::filesystem::exists(folder.latest()) ? folder.latest() : folder.start();
        const RunCheckpoint latest = readRunCheckpoint(readCheckpoint(mapFile(file), file));
        const History sampled = sampleMetrics(folder.metrics(), curvePoints);
        summary.experiment = latest.record.experiment;
        summary.epoch = latest.state.epoch();
        summary.best = latest.state.best;
        summary.fingerprint = latest.record.fingerprint;
        summary.validationFingerprint = latest.record.validationFingerprint;
        summary.targetScale = latest.record.preprocessing.targetScaling.deviation;
        if (const std::optional<ScoreContext>& context = latest.record.context)
            summary.caveats =
                context->caveatsFor(summary.experiment.monitor == Monitor::Accuracy ? summary.best.value : notMeasured);
        if (latest.record.origin.kind == Origin::Kind::Branch)
            summary.parent = currentPlaceOf(latest.record.origin.source);
        const std::size_t count = std::min(curvePoints, sampled.size());
        for (std::size_t i = 0; i < count; ++i) {
            const EpochMetrics& metrics = sampled[i * (sampled.size() - 1) / std::max<std::size_t>(1, count - 1)];
            summary.curve.push_back(static_cast<float>(monitored(metrics.validation, summary.experiment.monitor)));
        }
        summary.state = stateOf(folder, latest, sampled);
    } catch (const std::exception& error) {
        summary.problem = messageOf(error);
    }
    return summary;
}

} // namespace cairn
