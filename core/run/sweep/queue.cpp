#include "core/run/sweep/queue.h"

#include "core/run/launch.h"
#include "core/run/library/summary.h"
#include "core/train/batch.h"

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
    const Path folder = sweep.folderOf(trial);
    const bool begun = RunFolder(folder).holdsRun();
    if (const State state = begun ? summariseRun(folder).state : State::Stopped;
        state == State::Training || state == State::Finished || state == State::EarlyStopped ||
        state == State::Diverged)
        return;
    std::filesystem::remove(sweep.failureOf(trial));
    const Experiment experiment = sweep.experimentOf(trial);
    Session session(
        begun
            ? resumeRun(folder, {}, {stop})
            : startRun(experiment,
                       prepareDataset(sources.get(experiment.data, {stop}), experiment.data, experiment.seed), folder));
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
    SourceCache sources;
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::int64_t done = 0;
    std::string unrecorded;
    const auto work = [&] {
        for (std::size_t index = 0; !progress.stop.stop_requested() && (index = next++) < trials.size();) {
            std::string failure;
            try {
                trainTrial(sweep, trials[index], sources, progress.stop);
            } catch (const Cancelled&) {
                return;
            } catch (const std::exception& error) {
                failure = error.what();
            }
            const std::lock_guard lock(mutex);
            try {
                if (!failure.empty())
                    replaceFile(sweep.failureOf(trials[index]), failure + '\n');
            } catch (const Error&) {
                unrecorded = failure;
            }
            if (progress.report)
                progress.report(static_cast<double>(++done) / static_cast<double>(trials.size()));
        }
    };
    std::vector<std::jthread> workers(std::min<std::size_t>(jobs, trials.size()));
    for (std::jthread& worker : workers)
        worker = std::jthread(work);
    for (std::jthread& worker : workers)
        worker.join();
    progress.check();
    if (!unrecorded.empty())
        throw Error(unrecorded);
}

void trainAllTrials(const Sweep& sweep, int jobs, const Progress& progress) {
    trainTrials(sweep, rowsInOrder(sweep.trials()), jobs, progress);
}

} // namespace cairn
