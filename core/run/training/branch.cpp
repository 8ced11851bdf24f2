#include "core/run/training/branch.h"

#include "core/run/run_data.h"
#include "core/run/training/launch.h"
#include "core/train/optimizer_settings.h"
#include "core/train/scheduler.h"

namespace cairn {
namespace {

Value withEntry(const Value& dict, std::string_view key, const Value& value) {
    Dict changed = *dict.getIf<Dict>();
    for (auto& [name, held] : changed.entries)
        if (name.text() == key)
            held = value;
    return changed;
}

/// What carries over from `state` to a branch with other settings. What does not goes into `notes`.
RunState carriedOver(RunState state, const Experiment& before, const Experiment& after,
                     std::vector<std::string>& notes) {
    const OptimizerSettings old(before.recipe.optimizer);
    const OptimizerSettings now(after.recipe.optimizer);
    TrainerState& trainer = state.trainer;
    const Value group = trainer.optimizer.at("param_groups").items().at(0);
    const bool newRate = old.learningRate() != now.learningRate() || old.arguments.name() != now.arguments.name();
    const double rate = newRate ? now.learningRate() : group.at("lr").number();
    trainer.optimizer = withEntry(trainer.optimizer, "param_groups", Value::list({withEntry(group, "lr", rate)}));
    if (old.arguments.name() != now.arguments.name() || old.stateNames != now.stateNames ||
        before.recipe.freeze != after.recipe.freeze) {
        trainer.optimizer = withEntry(trainer.optimizer, "state", Dict{});
        notes.emplace_back("The optimizer starts afresh, because the parent's state does not fit it.");
    }
    if (before.recipe.scheduler != after.recipe.scheduler) {
        const std::unique_ptr<Scheduler> fresh = makeScheduler(after.recipe.scheduler, rate);
        trainer.scheduler = fresh ? fresh->stateDict(rate) : Value();
        if (fresh)
            notes.emplace_back("The new scheduler counts its epochs from the branch.");
    } else if (newRate && trainer.scheduler.find("base_lrs")) {
        trainer.scheduler = withEntry(trainer.scheduler, "base_lrs", Value::list({rate}));
    }
    if (before.recipe.loss != after.recipe.loss || before.monitor != after.monitor) {
        state.best = {};
        notes.emplace_back("The best starts afresh, because the branch measures it differently.");
    }
    return state;
}

using FetchEpoch = std::function<std::optional<RunCheckpoint>(std::int64_t)>;

ReadyRun branchFrom(const RunCheckpoint& fork, const Path& parent, const std::shared_ptr<const Dataset>& data,
                    History history, const FetchEpoch& fetch, const std::vector<std::string>& overrides,
                    const Path& folder) {
    const Experiment& before = fork.record.experiment;
    Experiment after = before;
    applyOverrides(after, overrides);
    for (const SettingChange& change : differences(before, after))
        if (!change.key.starts_with("train."))
            throw OptionError(
                concat("A branch keeps its parent's seed, network and data, so ", change.key, " cannot change."),
                "To start a new run from these weights, use train --init.");

    const std::int64_t epoch = fork.state.epoch();
    LiveRun run(newRecord(after, *data, {Origin::Kind::Branch, parent, epoch, fork.record.origin.caveat}), *data);
    std::vector<std::string> notes;
    run.restore(carriedOver(fork.state, before, run.record().experiment, notes));
    if (run.ending() == Ending::Finished)
        throw Error("A branch from epoch ", epoch, " has nothing to train, because train.epochs is ", after.epochs,
                    ". Raise it.");
    if (run.ending())
        throw Error("By epoch ", epoch, " the patience has run out. Raise train.patience, or set it to \"none\".");
    if (const std::string caveat = machineCaveat(fork.record.machine); !caveat.empty())
        notes.push_back(caveat);

    const std::int64_t bestEpoch = run.best().epoch;
    const std::optional<RunCheckpoint> best = !run.best().hasEpoch() ? std::nullopt
                                              : bestEpoch == epoch   ? fork
                                                                     : fetch(bestEpoch);
    if (run.best().exists() && !best)
        notes.emplace_back("The weights of the best epoch so far are not at hand: best.pt appears once it is beaten.");
    trimAfter(history, epoch);
    ReadyRun ready = createRun(std::move(run), data, folder, std::move(history), best ? &*best : nullptr);
    ready.notes = std::move(notes);
    return ready;
}

} // namespace

ReadyRun branchRun(Replayer& parent, std::int64_t epoch, const std::vector<std::string>& overrides, const Path& folder,
                   const Progress& progress) {
    RunFolder(folder).requireUnused();
    const std::shared_ptr<const Dataset> data = parent.data(progress);
    const StoredRun& stored = parent.run();
    RunCheckpoint fork = parent.checkout(epoch, progress);
    fork.record.experiment.data = stored.record.experiment.data;
    const auto fetch = [&](std::int64_t best) -> std::optional<RunCheckpoint> {
        if (std::optional<RunCheckpoint> held = loadIfSound(stored.folder.best()); held && held->state.epoch() == best)
            return held;
        if (best < stored.record.origin.epoch && stored.record.origin.kind == Origin::Kind::Python)
            return std::nullopt;
        return parent.checkout(best, progress);
    };
    return branchFrom(fork, stored.folder.path(), data, stored.history, fetch, overrides, folder);
}

ReadyRun branchFromFile(const Path& file, const std::vector<std::string>& overrides, const Path& folder,
                        const Path& movedData, const Progress& progress) {
    RunCheckpoint fork = loadRunCheckpoint(file);
    const Path path = std::filesystem::canonical(file);
    const Path beside = path.parent_path();
    if (const RunFolder home(beside); home.holdsRun() && (path == home.best() || path == home.latest())) {
        Replayer parent(openRun(beside), {}, movedData);
        if (fork.state.epoch() <= parent.run().latest.epoch())
            return branchRun(parent, fork.state.epoch(), overrides, folder, progress);
    }
    const std::shared_ptr<const Dataset> data = loadRunData(fork.record, movedData, progress);
    return branchFrom(fork, path, data, {}, [](std::int64_t) { return std::nullopt; }, overrides, folder);
}

std::vector<std::string> overridesToReach(const Experiment& recorded, Experiment wanted) {
    const auto fill = [](auto& field, const auto& known) {
        if (field == std::remove_cvref_t<decltype(field)>())
            field = known;
    };
    fill(wanted.data.target, recorded.data.target);
    fill(wanted.data.task, recorded.data.task);
    if (wanted.seed == recorded.seed)
        fill(wanted.data.splitSeed, recorded.data.splitSeed);
    fill(wanted.data.splitBy, recorded.data.splitBy);
    if (wanted.data.standardise.value_or(true) == recorded.data.standardise.value_or(true))
        wanted.data.standardise = recorded.data.standardise;
    fill(wanted.data.copiesTogether, recorded.data.copiesTogether);
    fill(wanted.data.image.bits, recorded.data.image.bits);
    takeReading(wanted.data, recorded.data);
    fill(wanted.data.image.size, recorded.data.image.size);
    fill(wanted.data.image.channels, recorded.data.image.channels);
    fill(wanted.recipe.loss, recorded.recipe.loss);
    fill(wanted.recipe.threads, recorded.recipe.threads);
    std::vector<std::string> overrides;
    for (const SettingChange& change : differences(recorded, wanted))
        overrides.push_back(change.asOverride());
    return overrides;
}

} // namespace cairn
