#include "core/run/stored_run.h"

#include "core/run/settings.h"

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

std::optional<RunCheckpoint> loadIfSound(const Path& file) {
    try {
        return loadRunCheckpoint(file);
    } catch (const Error&) {
        return std::nullopt;
    }
}

RunCheckpoint newestCheckpoint(const RunFolder& folder, std::vector<std::string>& notes) {
    constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
    if (!fs::exists(folder.latest()))
        return nearestCheckpoint(folder, any);
    Checkpoint file;
    try {
        verifyChecksums(folder.latest());
        file = openCheckpoint(folder.latest());
    } catch (const Error& damage) {
        RunCheckpoint earlier = nearestCheckpoint(folder, any);
        notes.push_back(concat(damage.what(), " Going back to the checkpoint of epoch ", earlier.state.epoch(), '.'));
        return earlier;
    }
    return readRunCheckpoint(file);
}

DataSpec movedTo(DataSpec spec, const Path& moved) {
    const Path old = spec.source;
    Path source = fs::weakly_canonical(fs::absolute(moved));
    // The folder that the data has moved to will do as well as the data itself.
    if (fs::exists(source / old.filename()))
        source /= old.filename();
    for (const auto member : dataPaths) {
        std::string& path = spec.*member;
        if (path == old)
            path = source;
        else if (!path.empty() && !isBuiltin(path) && !fs::exists(path))
            path = (source.parent_path() / Path(path).lexically_relative(old.parent_path())).lexically_normal();
    }
    return spec;
}

std::shared_ptr<const Dataset> loadUnchanged(const RunRecord& record, const DataSpec& spec, const Progress& progress) {
    const std::string advice = " Point to the run's own data with --data PATH, or with Locate… in the window.";
    std::vector<std::string> places;
    for (const auto member : dataPaths) {
        if (const std::string& path = spec.*member; !path.empty()) {
            if (!isBuiltin(path) && !fs::exists(path))
                throw DataNotFound("The run's data is no longer at ", path, '.', advice);
            places.push_back(path);
        }
    }
    const std::string changed = concat("The data in ", joined(places, " or "), " has changed since the run began");
    std::shared_ptr<const Dataset> data;
    try {
        data = loadDataset(spec, record.experiment.seed, progress, &record.preprocessing);
    } catch (const Error& error) {
        throw DataNotFound(changed, ". ", error.what(), advice);
    }
    if (data->fingerprint != record.fingerprint)
        throw DataNotFound(changed, ", so it would not be the same run.", advice);
    return data;
}

} // namespace

StoredRun openRun(const Path& path) {
    const RunFolder folder = RunFolder::existing(path);
    std::vector<std::string> notes;
    // The checkpoint is read first: a writer at work commits the metrics before it, so they reach at least as far.
    RunCheckpoint newest = newestCheckpoint(folder, notes);
    return {folder, std::move(newest.record), std::move(newest.state), readMetrics(folder.metrics()), std::move(notes)};
}

RunCheckpoint nearestCheckpoint(const RunFolder& folder, std::int64_t epoch) {
    std::optional<RunCheckpoint> nearest;
    const auto consider = [&](const Path& file) {
        std::optional<RunCheckpoint> found = loadIfSound(file);
        if (found && found->state.epoch() <= epoch && (!nearest || found->state.epoch() > nearest->state.epoch()))
            nearest = std::move(found);
    };
    std::vector<std::int64_t> snapshots = folder.snapshotEpochs();
    for (auto at = snapshots.rbegin(); at != snapshots.rend() && !nearest; ++at)
        if (*at <= epoch)
            consider(folder.snapshot(*at));
    for (const Path& file : {folder.start(), folder.best(), folder.latest()})
        consider(file);
    if (!nearest)
        throw Error(folder.path().string(), " has no sound checkpoint to start from. Restore it from a copy.");
    return *nearest;
}

Path checkpointFile(const Path& runOrFile) {
    if (!fs::is_directory(runOrFile))
        return runOrFile;
    const Path best = RunFolder(runOrFile).best();
    if (!fs::exists(best))
        throw Error(runOrFile.string(), " has no best.pt. Name a checkpoint file, such as the run's latest.pt.");
    return best;
}

std::string machineCaveat(const Machine& recorded) {
    const Machine here = thisMachine(!recorded.gpu.empty());
    std::vector<std::string> changes;
    const auto compare = [&](std::string_view what, const auto& then, const auto& now) {
        if (then != now)
            changes.push_back(concat(what, then, " (here ", now, ')'));
    };
    compare("Cairn's engine ", recorded.engine, here.engine);
    compare("LibTorch ", recorded.libtorch, here.libtorch);
    compare("", recorded.libraries, here.libraries);
    compare("the processor ", recorded.processor, here.processor);
    compare("the instructions ", recorded.instructions, here.instructions);
    compare("", recorded.gpu, here.gpu);
    return changes.empty()
               ? ""
               : concat("This run was made with ", listed(changes), ", so this machine cannot promise the same bits.");
}

std::shared_ptr<const Dataset> loadRunData(RunRecord& record, const Path& moved, const Progress& progress) {
    DataSpec spec = moved.empty() ? record.experiment.data : movedTo(record.experiment.data, moved);
    std::shared_ptr<const Dataset> data;
    try {
        data = loadUnchanged(record, spec, progress);
    } catch (const DataNotFound&) {
        if (!moved.empty() || readAlike(spec, record.dataAsFound) ||
            (fs::exists(spec.source) && !fs::exists(record.dataAsFound.source)))
            throw;
        for (const auto member : dataPaths)
            spec.*member = record.dataAsFound.*member;
        data = loadUnchanged(record, spec, progress);
    }
    record.experiment.data = record.dataAsFound = spec;
    return data;
}

} // namespace cairn
