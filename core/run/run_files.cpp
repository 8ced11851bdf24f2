#include "core/run/run_files.h"

#include "core/base/lists.h"
#include "core/base/mapped_file.h"

#include <fcntl.h>

namespace cairn {
namespace {

namespace fs = std::filesystem;

MetricColumns columnsFor(const RunRecord& record) {
    return record.experiment.monitor == Monitor::Auc ? MetricColumns::Auc
           : record.preprocessing.classes.empty()    ? MetricColumns::Losses
                                                     : MetricColumns::Accuracies;
}

} // namespace

void Unsaved::append(Unsaved later) {
    extend(metrics, later.metrics);
    if (later.best)
        best = std::move(later.best);
    if (later.latest)
        latest = std::move(later.latest);
}

RunFiles::RunFiles(RunFolder folder) : m_folder(std::move(folder)), m_lock(m_folder) {}

void RunFiles::adopt(const RunRecord& record, std::string_view metrics) {
    m_record = record;
    replaceFile(m_folder.experiment(), formatExperiment(record.experiment, m_folder.path()));
    replaceFile(m_folder.metrics(), metrics);
    m_metricsBytes = metrics.size();
    m_shelf.emplace(m_folder, record.experiment.snapshotMegabytes * 1'000'000);
    if (record.experiment.tensorboard)
        m_events.emplace(m_folder.path(), readMetrics(m_folder.metrics()));
}

void RunFiles::create(const RunRecord& record, const RunState& start, const History& history,
                      const RunCheckpoint* best) {
    m_folder.requireUnused();
    // With its first state and then experiment.toml, the folder is a run. A resume makes up for anything else.
    saveRunCheckpoint(m_folder.start(), record, start);
    adopt(record, formatMetrics(history, columnsFor(record)));
    if (best)
        saveRunCheckpoint(m_folder.best(), best->record, best->state);
    if (start.epoch() > 0)
        saveRunCheckpoint(m_folder.latest(), record, start);
}

void RunFiles::reopen(const RunRecord& record, const History& history, std::int64_t epoch) {
    for (const std::int64_t snapshot : m_folder.snapshotEpochs())
        if (snapshot > epoch)
            fs::remove(m_folder.snapshot(snapshot));
    for (const Path& folder : {m_folder.path(), m_folder.snapshots()})
        for (const fs::directory_entry& entry : fs::directory_iterator(folder))
            if (const std::string name = entry.path().filename(); name.starts_with('.') && name.ends_with(".pt.part"))
                fs::remove(entry.path());
    adopt(record, formatMetrics(history, columnsFor(record)));
}

void RunFiles::commit(const Unsaved& unsaved) {
    std::string lines;
    double seconds = 0;
    for (const EpochMetrics& metrics : unsaved.metrics) {
        lines += metricsLine(metrics, columnsFor(m_record));
        seconds += metrics.seconds;
    }
    // Appended, not replaced, so that an epoch costs the same however long the run is.
    File file(m_folder.metrics(), O_WRONLY | O_APPEND);
    file.truncate(m_metricsBytes);
    file.write(lines);
    file.sync();
    if (unsaved.best)
        saveRunCheckpoint(m_folder.best(), m_record, *unsaved.best);
    if (unsaved.latest) {
        if (unsaved.latest == unsaved.best)
            replaceFile(m_folder.latest(), mapFile(m_folder.best()).text());
        else
            saveRunCheckpoint(m_folder.latest(), m_record, *unsaved.latest);
        m_shelf->offer(unsaved.latest->epoch(), seconds);
    }
    if (m_events)
        m_events->append(unsaved.metrics);
    m_metricsBytes += lines.size();
}

RunFiles RunFiles::copyTo(const RunFolder& other) const {
    other.requireUnused();
    const std::string metrics = readFile(m_folder.metrics()).substr(0, m_metricsBytes);
    RunFiles copy(other);
    // Saved again rather than copied, because the paths in a checkpoint are relative to its folder.
    for (const auto file : {&RunFolder::start, &RunFolder::best, &RunFolder::latest}) {
        if (fs::exists((m_folder.*file)())) {
            const RunCheckpoint checkpoint = loadRunCheckpoint((m_folder.*file)());
            saveRunCheckpoint((other.*file)(), checkpoint.record, checkpoint.state, checkpoint.threshold);
        }
    }
    copy.adopt(m_record, metrics);
    return copy;
}

} // namespace cairn
