#include "core/run/training/launch.h"
#include "core/network/python/reading/source.h"

#include "core/base/lists.h"
#include "core/experiment/format_1.h"
#include "core/experiment/settings.h"
#include "core/run/run_data.h"
#include "core/run/training/replay.h"
#include "core/train/engine_library.h"

namespace cairn {
namespace {

/// Takes the settings that only say when to stop and how much to keep, which change no epoch's numbers.
void takeLimits(Experiment& experiment, const Experiment& from) {
    experiment.epochs = from.epochs;
    experiment.patience = from.patience;
    experiment.snapshotMegabytes = from.snapshotMegabytes;
    experiment.tensorboard = from.tensorboard;
}

Experiment writtenExperiment(const RunFolder& folder) {
    Experiment written = loadExperiment(folder.experiment());
    // The file names no format, but every later one records the seed of the split.
    if (!written.data.splitSeed) {
        written = migratedFromFormat1(written);
        written.data.splitSeed = written.seed;
    }
    return written;
}

Experiment withNewLimits(Experiment experiment, const std::vector<std::string>& overrides) {
    Experiment wanted = experiment;
    applyOverrides(wanted, overrides);
    takeLimits(experiment, wanted);
    if (const auto others = differences(experiment, wanted); !others.empty())
        throw Error("A run resumes with its own ", others[0].key, ". To change that, make a branch.");
    return experiment;
}

/// Makes best.pt and latest.pt agree with the state that the run goes on from. A crash between their two renames
/// leaves best.pt ahead, and the run might now end, or change course, before it gets there again.
void mendCheckpoints(RunFiles& files, const StoredRun& stored, const std::shared_ptr<const Dataset>& data,
                     const Progress& progress) {
    const RunFolder& folder = stored.folder;
    const auto holds = [](const Path& file, std::int64_t epoch) {
        const std::optional<RunCheckpoint> held = loadIfSound(file);
        return held && held->state.epoch() == epoch;
    };
    if (stored.latest.epoch() > 0 && !holds(folder.latest(), stored.latest.epoch()))
        files.save(&RunFolder::latest, stored.record, stored.latest);
    const std::int64_t best = stored.latest.best.epoch;
    if (!stored.latest.best.hasEpoch() || holds(folder.best(), best))
        return;
    const Origin& origin = stored.record.origin;
    if (best >= origin.epoch || (origin.kind == Origin::Kind::Branch && RunFolder(origin.source).holdsRun())) {
        const RunCheckpoint rebuilt = Replayer(stored, data).checkout(best, progress);
        files.save(&RunFolder::best, rebuilt.record, rebuilt.state);
    }
}

} // namespace

ReadyRun createRun(LiveRun run, std::shared_ptr<const Dataset> data, const Path& path, History history,
                   const RunCheckpoint* best) {
    RunFiles files = RunFiles::create(path, run.record(), run.state(), history, best);
    std::vector<std::string> notes = data->notes;
    if (data->splitChoice.isNoteworthy())
        notes.push_back(data->splitChoice.reason);
    extend(notes, objectiveOf(run.record()).network.notes());
    extend(notes, run.notes());
    return {std::move(files), std::move(run), std::move(data), std::move(history), std::move(notes)};
}

ReadyRun startRun(const Experiment& experiment, std::shared_ptr<const Dataset> data, const Path& folder,
                  const std::optional<StartingWeights>& weights) {
    // Source may show its last operation only once it has the data's shapes.
    if (DataSpec spec = data->spec;
        !weights && spec.task == Task::Regression && python::isPythonSource(experiment.network))
        if (spec.reach = reachOf(objectiveOf(experiment.network, experiment.recipe.loss, data->preprocessing).network);
            spec.reach != data->spec.reach)
            data = loadDataset(spec);
    const Origin origin =
        weights ? Origin{Origin::Kind::Weights, std::filesystem::absolute(weights->file), 0, weights->caveat}
                : Origin{};
    LiveRun run(newRecord(experiment, *data, origin), *data);
    if (!experiment.data.table.format1)
        requireLearnable(objectiveOf(run.record()));
    History history;
    std::optional<RunCheckpoint> best;
    if (weights) {
        run.restore({.trainer = {.model = weights->tensors}});
        history = {run.scoreStart()};
        if (run.best().exists())
            best = {run.record(), run.state()};
    }
    ReadyRun ready = createRun(std::move(run), std::move(data), folder, std::move(history), best ? &*best : nullptr);
    if (!weights && !experiment.recipe.freeze.empty())
        ready.notes.push_back(concat("Frozen at their random first values, since the run starts from no checkpoint: ",
                                     listed(experiment.recipe.freeze), '.'));
    return ready;
}

std::vector<SettingChange> editsToExperiment(const StoredRun& run) {
    const Experiment& recorded = run.record.experiment;
    Experiment written = writtenExperiment(run.folder);
    takeLimits(written, recorded);
    // The fingerprint, not the path, says whether data is the same.
    for (const auto member : dataPaths)
        written.data.*member = recorded.data.*member;
    return differences(recorded, written);
}

ReadyRun resumeRun(const Path& path, const ResumeOptions& options, const Progress& progress) {
    RunFiles files(HeldFolder(RunFolder::existing(path).path()));
    StoredRun stored = openRun(files.place());
    if (const auto edits = editsToExperiment(stored); !edits.empty())
        throw Error(stored.folder.experiment().string(), " has been edited: ", edits[0].key, " is ", edits[0].after,
                    ", but the run was trained with ", edits[0].before,
                    ". Put it back, and make a branch to go on with other settings.");

    RunRecord& record = stored.record;
    const Experiment written = writtenExperiment(stored.folder);
    takeLimits(record.experiment, withNewLimits(written, options.overrides));
    for (const auto member : dataPaths)
        record.experiment.data.*member = written.data.*member;
    const std::int64_t epoch = stored.latest.epoch();
    if (record.experiment.epochs < epoch && !options.overrides.empty())
        throw Error("The run has already reached epoch ", epoch,
                    ", and the number of epochs is the new total. To go back to epoch ", record.experiment.epochs,
                    ", check it out or branch from it.");

    const std::shared_ptr<const Dataset> data = loadRunData(record, options.movedData, progress);
    // That may have taken long enough for the run to be renamed.
    stored.folder = files.folder();
    if (epoch > record.origin.epoch && !findEpoch(stored.history, epoch))
        stored.notes.emplace_back("metrics.csv ends before the latest checkpoint, so the curves will have a gap.");
    trimAfter(stored.history, epoch);
    for (const Path& file : {stored.folder.best(), stored.folder.latest()})
        if (const auto held = record.preprocessing.classes.size() == 2 ? loadIfSound(file) : std::nullopt;
            held && held->threshold)
            stored.notes.push_back(
                concat("The threshold in ", file.filename().string(), " was chosen for epoch ", held->state.epoch(),
                       ". A later epoch that replaces it will say the likelier class, until you choose again."));
    mendCheckpoints(files, stored, data, progress);
    if (const std::string caveat = machineCaveat(record.machine); !caveat.empty())
        stored.notes.push_back(caveat);
    record.machine = engine().machine(record.experiment.device == "cuda");

    LiveRun run(record, *data);
    run.restore(stored.latest);
    if (run.ending() == Ending::EarlyStopped)
        stored.notes.emplace_back("Its patience has run out. To go on, raise train.patience, or set it to \"none\".");
    files.reopen(run.record(), stored.history, epoch);
    return {std::move(files), std::move(run), data, std::move(stored.history), std::move(stored.notes)};
}

} // namespace cairn
