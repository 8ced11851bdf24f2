#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/value_lists.h"
#include "core/fine_tuning/fine_tuning.h"
#include "core/run/run_data.h"
#include "core/run/training/branch.h"
#include "core/run/training/continuation.h"
#include "core/run/training/launch.h"
#include "core/run/training/verify.h"

#include <iostream>

namespace cairn::cli {
namespace {

/// Trains to the end, or to a signal, behind a progress bar. `last` follows the newest epoch.
SessionStatus follow(ReadyRun ready, const std::stop_token& stop, EpochMetrics& last) {
    const Experiment experiment = ready.run.record().experiment;
    const auto firstEpoch = static_cast<double>(ready.run.epoch());
    const auto start = std::chrono::steady_clock::now();
    Session session(std::move(ready));
    const std::stop_callback onSignal(stop, [&] { session.stop(true); });
    ProgressBar bar;
    return session.finish([&](const SessionStatus& status, const History& fresh) {
        if (!fresh.empty())
            last = fresh.back();
        const double done = static_cast<double>(status.epoch) + status.epochFraction;
        const auto total = static_cast<double>(experiment.epochs);
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        std::string text = concat("epoch ", formatCount(status.epoch), '/', formatCount(experiment.epochs));
        if (last.epoch > 0)
            text += concat("  fit ", formatScore(last.fit.loss), "  val ", formatScore(last.validation.loss));
        if (done > firstEpoch)
            text += concat("  ", formatDuration(elapsed.count() * (total - done) / (done - firstEpoch)), " left");
        bar.show(done / total, text);
    });
}

Answer trainToEnd(ReadyRun ready, const Options& options) {
    Answer answer;
    if (options.json)
        answer.notes = ready.notes;
    else
        printNotes(ready.notes);
    const Monitor monitor = ready.run.record().experiment.monitor;
    const ScoreContext context = ready.run.record().context.value();
    const std::string splitBy = ready.run.record().experiment.data.splitBy.text();
    EpochMetrics last = ready.history.empty() ? EpochMetrics() : ready.history.back();
    const auto start = std::chrono::steady_clock::now();
    const SessionStatus status = follow(std::move(ready), options.progress.stop, last);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (status.ending == Ending::Failed || status.ending == Ending::Diverged)
        throw Error(status.problem);

    const Best& best = status.best;
    const double latest = monitored(last.validation, monitor);
    answer.text = concat(status.ending == Ending::Stopped        ? "Interrupted and saved"
                         : status.ending == Ending::EarlyStopped ? "Stopped early"
                                                                 : "Finished",
                         " at epoch ", formatCount(status.epoch), ", in ", status.folder.string(), '\n');
    if (best.exists())
        answer.text += formatColumns({{"Best:",
                                       best.epoch > 0    ? "epoch " + formatCount(best.epoch)
                                       : best.hasEpoch() ? "the start"
                                                         : "an earlier epoch",
                                       concat(monitorName(monitor), ' ', formatMonitored(best.value, monitor))},
                                      {"Latest:", "epoch " + formatCount(status.epoch),
                                       concat(monitorName(monitor), ' ', formatMonitored(latest, monitor), ", ",
                                              gapToBest(latest, best.value, monitor))}});
    answer.fields = {{"epochs", status.epoch},
                     {"best_epoch", best.hasEpoch() ? Value(best.epoch) : Value()},
                     {concat("best_", monitorName(monitor)), best.value},
                     {std::string(monitorName(monitor)), latest},
                     {"ending", std::string(endingName(status.ending))},
                     {"split_by", splitBy},
                     {"seconds", taken.count()},
                     {"run", status.folder.string()}};
    answer.caveats = context.caveatsFor(monitor == Monitor::Accuracy ? best.value : notMeasured);
    if (status.ending == Ending::Stopped)
        answer.status = Answer::Status::Interrupted;
    return answer;
}

std::vector<std::string> overridesAndLimits(const Options& options) {
    std::vector<std::string> overrides = options.overrides;
    if (options.epochs)
        overrides.push_back(concat("train.epochs=", *options.epochs));
    if (options.patience)
        overrides.push_back("train.patience=" + (*options.patience > 0 ? concat(*options.patience) : "none"));
    return overrides;
}

Answer resumeFromPython(const WeightFile& file, const Options& options) {
    if (options.experiment.empty() || options.out.empty())
        throw Error(options.first.string(), " was not written by Cairn, so it does not say what to train on. ",
                    "Add --experiment EXP --out RUN.");
    RunFolder(options.out).requireUnused();
    const Experiment experiment = loadExperiment(options.experiment, overridesAndLimits(options));
    PythonResume restored =
        restorePythonRun(file, experiment, {options.load, options.optimizerFile, options.script}, options.progress);
    const Checklist checklist = restored.checklist;
    ReadyRun ready = createRun(std::move(restored), options.out);
    if (!options.json) {
        Rows rows;
        for (const ChecklistItem& item : checklist)
            rows.push_back({std::string(item.statusName()), item.part, item.detail});
        std::cout << printable(formatColumns(rows)) << std::flush;
    }
    Answer answer = trainToEnd(std::move(ready), options);
    answer.fields.emplace_back("checklist", listOf(checklist, [](const ChecklistItem& item) {
                                   return Value::dict({{"part", item.part},
                                                       {"status", std::string(item.statusName())},
                                                       {"detail", item.detail}});
                               }));
    return answer;
}

Answer resumeInPlace(const Path& folder, const Options& options) {
    if (!options.experiment.empty() || !options.out.empty())
        throw Error("A run resumes in its own folder, with its own experiment. To change either, use branch.");
    return trainToEnd(resumeRun(folder, {overridesAndLimits(options), options.data}, options.progress), options);
}

} // namespace

Answer train(const Options& options) {
    const Experiment experiment = loadExperiment(options.first, overridesAndLimits(options));
    RunFolder(options.out).requireUnused();
    if (options.init.empty()) {
        if (options.load.location || options.load.repair || options.load.partial)
            throw Error("--weights, --repair and --partial are for the file that --init names.");
        const auto data = loadDataset(dataToLoad(experiment), options.progress);
        return trainToEnd(startRun(experiment, data, options.out), options);
    }
    const WeightFile file = openWeights(options.init, options.load.location);
    return trainToEnd(startFineTuning(file, experiment, options.load, options.out, options.progress), options);
}

Answer resume(const Options& options) {
    const bool isFile = std::filesystem::is_regular_file(options.first);
    const WeightFile file = isFile ? openWeights(options.first, options.load.location) : WeightFile();
    if (isFile && !file.own)
        return resumeFromPython(file, options);
    if (!options.optimizerFile.empty() || options.script != ScriptFacts() || options.load.location ||
        options.load.repair || options.load.partial)
        throw Error("--optimizer, --optimizer-is, --first-epoch, --epochs-done, --plateau-follows, --weights, --repair "
                    "and --partial are for a checkpoint that Python wrote.");
    if (!isFile)
        return resumeInPlace(options.first, options);
    const Path path = std::filesystem::canonical(options.first);
    const Continuation next = continuationFrom(path, file.own->state.epoch(), options.out);
    if (next.kind == Continuation::Kind::Resume)
        return resumeInPlace(next.folder, options);
    Options branching = options;
    if (!options.experiment.empty())
        for (const std::string& change :
             overridesToReach(file.own->record.experiment, loadExperiment(options.experiment)))
            branching.overrides.insert(branching.overrides.begin(), change);
    return trainToEnd(branchFromFile(path, overridesAndLimits(branching), next.folder, options.data, options.progress),
                      options);
}

Answer branch(const Options& options) {
    Replayer parent(openRun(options.first), {}, options.data);
    return trainToEnd(branchRun(parent, options.epoch, overridesAndLimits(options), options.out, options.progress),
                      options);
}

Answer checkout(const Options& options) {
    Replayer replayer(openRun(options.first), {}, options.data);
    const RunCheckpoint checkpoint = replayer.saveEpoch(options.epoch, options.out, options.progress);
    const double loss = checkpoint.state.validation.loss;
    const std::optional<ScoreContext>& context = checkpoint.record.context;
    return {.text = concat("Saved epoch ", formatCount(options.epoch), " (val_loss ", formatScore(loss), ") as ",
                           options.out.string(), '\n'),
            .fields = {{"epoch", checkpoint.state.epoch()}, {"val_loss", loss}},
            .notes = replayer.notes(),
            .caveats = context ? context->caveats : std::vector<std::string>()};
}

Answer verify(const Options& options) {
    Replayer replayer(openRun(options.first), {}, options.data);
    const Verification found = verifyRun(replayer, options.firstEpoch, options.lastEpoch, options.progress);
    Answer answer{found.summary + '\n',
                  {{"identical", found.identical},
                   {"first_epoch", found.firstEpoch},
                   {"last_epoch", found.lastEpoch},
                   {"checkpoints_compared", found.checkpointsCompared}}};
    if (!found.identical) {
        answer.fields.insert(answer.fields.end(), {{"epoch", found.epoch}, {"file", found.file}, {"item", found.item}});
        answer.status = Answer::Status::Negative;
    }
    return answer;
}

} // namespace cairn::cli
