#include "core/run/storage/stored_run.h"

#include "core/train/engine_library.h"
#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

RunCheckpoint newestCheckpoint(const RunFolder& folder, std::vector<std::string>& notes) {
    constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
    if (!fs::exists(folder.latest()))
        return nearestCheckpoint(folder, any);
    Checkpoint file;
    try {
        file = openCheckpoint(folder.latest());
        verifyChecksums(file);
    } catch (const Error& damage) {
        RunCheckpoint earlier = nearestCheckpoint(folder, any);
        notes.push_back(concat(damage.what(), " Going back to the checkpoint of epoch ", earlier.state.epoch(), '.'));
        return earlier;
    }
    return readRunCheckpoint(file);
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
    if (!fs::is_directory(runOrFile) || isDistributedCheckpoint(runOrFile))
        return runOrFile;
    const Path best = RunFolder(runOrFile).best();
    if (!fs::exists(best))
        throw Error(
            runOrFile.string(),
            RunFolder(runOrFile).holdsRun()
                ? " has no best.pt. Name a checkpoint file, such as the run's latest.pt."
                : " is not a run. Name a checkpoint file, or one run's folder, such as a trial inside a sweep.");
    return best;
}

std::string machineCaveat(const Machine& recorded) {
    const Machine here = engine().machine(!recorded.gpu.empty());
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

} // namespace cairn
