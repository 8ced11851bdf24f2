#include "core/run/storage/run_files.h"

#include "core/base/lists.h"
#include "core/checkpoint/writer.h"
#include "core/platform/mapped_file.h"

namespace cairn {
namespace {

namespace fs = std::filesystem;

MetricColumns columnsFor(const RunRecord& record) {
    return record.experiment.monitor == Monitor::Auc ? MetricColumns::Auc
           : record.preprocessing.classes.empty()    ? MetricColumns::Losses
                                                     : MetricColumns::Accuracies;
}

/// The paths in a run's files are relative to `home`, where the folder is or will be.
void writeCheckpoint(const RunFolder& folder, const Path& home, RunFiles::Name name, const RunCheckpoint& checkpoint) {
    saveCheckpoint((folder.*name)(), toValue(checkpoint.record, checkpoint.state,
                                             (RunFolder(home).*name)().parent_path(), checkpoint.threshold));
}

void writeTexts(const RunFolder& folder, const Path& home, const RunRecord& record, std::string_view metrics) {
    replaceFile(folder.experiment(), formatExperiment(record.experiment, home));
    replaceFile(folder.metrics(), metrics);
}

} // namespace

void Unsaved::append(Unsaved later) {
    extend(metrics, later.metrics);
    if (later.best)
        best = std::move(later.best);
    if (later.latest)
        latest = std::move(later.latest);
}

RunFiles::RunFiles(HeldFolder folder) : m_held(std::move(folder)), m_folder(m_held), m_lock(m_folder) {}

RunFiles RunFiles::create(const Path& folder, const RunRecord& record, const RunState& start, const History& history,
                          const RunCheckpoint* best) {
    Checkpoints checkpoints{{&RunFolder::start, {record, start}}};
    if (best)
        checkpoints.push_back({&RunFolder::best, {best->record, best->state}});
    if (start.epoch() > 0)
        checkpoints.push_back({&RunFolder::latest, {record, start}});
    return layDown(folder, record, formatMetrics(history, columnsFor(record)), checkpoints);
}

RunFiles RunFiles::layDown(const Path& folder, const RunRecord& record, std::string_view metrics,
                           const Checkpoints& checkpoints) {
    NewFolder made(folder);
    const RunFolder home(made.home());
    home.requireUnused();
    // A run whose files were deleted from under it may still be writing there.
    RunLock::requireFree(home);
    const HeldFolder held(made.draft());
    const RunFolder draft(held);
    createFolders(draft.snapshots());
    for (const auto& [name, checkpoint] : checkpoints)
        writeCheckpoint(draft, home.path(), name, checkpoint);
    writeTexts(draft, home.path(), record, metrics);
    RunFiles files(made.publish(draft.experiment().filename()));
    files.adopt(record, metrics.size());
    return files;
}

void RunFiles::adopt(const RunRecord& record, std::size_t metricsBytes) {
    m_record = record;
    m_metricsBytes = metricsBytes;
    m_snapshots.emplace(m_folder, record.experiment.snapshotMegabytes * 1'000'000);
    if (record.experiment.tensorboard)
        m_events.emplace(m_folder.path(), readMetrics(m_folder.metrics()));
    keepOpen();
}

void RunFiles::keepOpen() {
    for (const Path& file : {m_folder.metrics(), m_folder.start(), m_folder.best(), m_folder.latest()})
        if (fs::exists(file))
            m_open.insert_or_assign(file, std::make_unique<File>(file, File::Mode::Read));
}

void RunFiles::requireInPlace() const {
    if (isDeleted())
        throw Error(m_held.place().string(), " was deleted, or moved to another disk, while it trained.");
}

void RunFiles::save(Name name, const RunRecord& record, const RunState& state) {
    requireInPlace();
    writeCheckpoint(m_folder, m_held.place(), name, {record, state});
}

void RunFiles::reopen(const RunRecord& record, const History& history, std::int64_t epoch) {
    requireInPlace();
    for (const std::int64_t snapshot : m_folder.snapshotEpochs())
        if (snapshot > epoch)
            fs::remove(m_folder.snapshot(snapshot));
    for (const Path& folder : {m_folder.path(), m_folder.snapshots()})
        for (const fs::directory_entry& entry : fs::directory_iterator(folder))
            if (const std::string name = entry.path().filename(); name.starts_with('.') && name.ends_with(".pt.part"))
                fs::remove(entry.path());
    const std::string metrics = formatMetrics(history, columnsFor(record));
    writeTexts(m_folder, m_held.place(), record, metrics);
    adopt(record, metrics.size());
}

void RunFiles::commit(const Unsaved& unsaved) {
    requireInPlace();
    if (unsaved.empty())
        return;
    std::string lines;
    double seconds = 0;
    for (const EpochMetrics& metrics : unsaved.metrics) {
        lines += metricsLine(metrics, columnsFor(m_record));
        seconds += metrics.seconds;
    }
    // Appended, not replaced, so that an epoch costs the same however long the run is.
    File file(m_folder.metrics(), File::Mode::Append);
    file.truncate(m_metricsBytes);
    file.write(lines);
    file.sync();
    if (unsaved.best)
        save(&RunFolder::best, m_record, *unsaved.best);
    // Each sync takes a while, in which the folder may be emptied and given to another run.
    requireInPlace();
    if (unsaved.latest) {
        if (unsaved.latest == unsaved.best)
            replaceFile(m_folder.latest(), mapFile(m_folder.best()).text());
        else
            save(&RunFolder::latest, m_record, *unsaved.latest);
        requireInPlace();
        m_snapshots->offer(unsaved.latest->epoch(), seconds);
        requireInPlace();
    }
    if (m_events)
        m_events->append(unsaved.metrics);
    keepOpen();
    m_metricsBytes += lines.size();
}

RunFiles RunFiles::copyTo(const Path& other) const {
    // Saved again rather than copied, because the paths in a checkpoint are relative to its folder.
    Checkpoints checkpoints;
    for (const Name name : {&RunFolder::start, &RunFolder::best, &RunFolder::latest}) {
        if (const auto found = m_open.find((m_folder.*name)()); found != m_open.end()) {
            const Bytes bytes = Bytes::own(found->second->read(0, found->second->stamp().size));
            const Checkpoint held = readCheckpoint(bytes, placeOf(found->first));
            verifyChecksums(held);
            checkpoints.emplace_back(name, readRunCheckpoint(held));
        }
    }
    return layDown(other, m_record, m_open.at(m_folder.metrics())->read(0, m_metricsBytes), checkpoints);
}

} // namespace cairn
