#include "core/run/sweep/queue.h"

#include "core/base/lists.h"
#include "core/platform/job_limits.h"
#include "core/platform/message.h"
#include "core/platform/parallel.h"
#include "core/run/library/summary.h"
#include "core/run/run_data.h"
#include "core/run/training/launch.h"

namespace cairn {
namespace {

/// The data of the newest trial, which the next one nearly always shares.
class SourceCache {
public:
    Source get(const DataSpec& spec, const Progress& progress) {
        const std::lock_guard lock(m_mutex);
        if (!m_source || !readAlike(m_spec, spec)) {
            m_source.reset();
            m_source = readSource(m_spec = spec, progress);
        }
        return *m_source;
    }

private:
    std::mutex m_mutex;
    DataSpec m_spec;
    std::optional<Source> m_source;
};

void trainTrial(const Sweep& sweep, std::int64_t trial, SourceCache& sources, const std::stop_token& stop) {
    using State = RunSummary::State;
    const Path folder = sweep.toWrite(sweep.folderOf(trial));
    const bool begun = RunFolder(folder).holdsRun();
    if (const State state = begun ? summariseRun(folder).state : State::Stopped;
        state == State::Training || state == State::Finished || state == State::EarlyStopped ||
        state == State::Diverged)
        return;
    std::filesystem::remove(sweep.toWrite(sweep.failureOf(trial)));
    const Experiment experiment = sweep.experimentOf(trial);
    const auto start = [&] {
        const auto data = prepareDataset(sources.get(experiment.data, {stop}), dataToLoad(experiment));
        return startRun(experiment, data, sweep.toWrite(folder));
    };
    Session session(begun ? resumeRun(folder, {}, {stop}) : start());
    const std::stop_callback onStop(stop, [&] { session.stop(true); });
    const SessionStatus status = session.finish();
    if (status.ending == Ending::Failed || status.ending == Ending::Diverged)
        throw Error(status.problem);
}

} // namespace

void trainTrials(const Sweep& sweep, const std::vector<std::int64_t>& trials, int jobs, const Progress& progress) {
    // More than fill the cores, since a short trial spends much of its time waiting for the disk.
    if (const int threads = sweep.experimentOf(trials.at(0)).recipe.threads; jobs <= 0)
        jobs = threads == 1 ? availableCores() + 3 : std::max(1, availableCores() / threads);
    // Each trial keeps several files open, and a large machine trains hundreds at once.
    allowAllOpenFiles();
    SourceCache sources;
    std::mutex mutex;
    std::int64_t done = 0;
    const auto work = [&](std::int64_t index) {
        try {
            trainTrial(sweep, trials[index], sources, progress.stop);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            replaceFile(sweep.toWrite(sweep.failureOf(trials[index])), concat(messageOf(error), '\n'));
        }
        const std::lock_guard lock(mutex);
        progress.update(++done, std::ssize(trials));
    };
    forEachInParallel(std::ssize(trials), {progress.stop}, work, jobs);
}

void trainAllTrials(const Sweep& sweep, int jobs, const Progress& progress) {
    trainTrials(sweep, rowsInOrder(sweep.trials()), jobs, progress);
}

} // namespace cairn
