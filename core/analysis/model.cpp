#include "core/analysis/model.h"

#include "core/analysis/earlier_split.h"
#include "core/base/lists.h"
#include "core/run/launch.h"
#include "core/run/run_data.h"
#include "core/run/stored_run.h"

namespace cairn {
namespace {

RunCheckpoint ownCheckpoint(const WeightFile& file) {
    RunCheckpoint own = file.own ? *file.own : readRunCheckpoint(file.checkpoint);
    verifyChecksums(file.checkpoint);
    return own;
}

bool isItsRunsBest(const RunState& state) {
    return state.best.epoch == state.epoch() && state.epoch() > 0;
}

} // namespace

Judgement Model::judge(const Samples& samples, const Progress& progress) const {
    return cairn::judge(objective, weights, samples, experiment.recipe.threads, progress);
}

Model modelOf(const RunCheckpoint& checkpoint, std::string name, std::shared_ptr<const Dataset> data) {
    RunRecord record = checkpoint.record;
    if (data)
        completeRecord(record, *data);
    return {.name = std::move(name),
            .objective = objectiveOf(record),
            .weights = checkpoint.state.trainer.model,
            .preprocessing = record.preprocessing,
            .experiment = record.experiment,
            .data = std::move(data),
            .threshold = checkpoint.threshold,
            .isChosenEpoch = isItsRunsBest(checkpoint.state),
            .originCaveat = record.origin.caveat,
            .context = record.context};
}

Model loadModel(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    const std::string name = file.checkpoint.path.filename().string();
    if (!options.experiment) {
        RunCheckpoint own = ownCheckpoint(file);
        const std::shared_ptr<const Dataset> data = loadRunData(own.record, options.movedData, progress);
        Model model = modelOf(own, name, data);
        model.run = runAround(file.checkpoint.path);
        model.file = file.checkpoint.path;
        return model;
    }
    std::vector<std::string> notes;
    const RunCheckpoint* const own = file.own ? &*file.own : nullptr;
    const Experiment experiment =
        own ? withSplitOf(own->record, *options.experiment, notes, progress) : *options.experiment;
    const auto data = loadDataset(dataToLoad(experiment), progress, own ? &own->record.preprocessing : nullptr);
    Objective objective = objectiveOf(experiment.network, experiment.recipe.loss, data->preprocessing);
    LoadedWeights loaded = loadInto(file, objective.network, experiment.seed, options.load);
    extend(notes, loaded.notes);
    Model model{name, std::move(objective), std::move(loaded.state), data->preprocessing, experiment, data,
                {},   std::move(notes)};
    model.context = scoreContextOf(*data, Split::Validation);
    model.file = file.checkpoint.path;
    if (!own)
        return model;
    if (own->record.fingerprint == data->fingerprint)
        model.run = runAround(file.checkpoint.path);
    model.threshold = own->threshold;
    model.isChosenEpoch = isItsRunsBest(own->state) && own->record.validationFingerprint == data->validationFingerprint;
    model.originCaveat = fittedRowsCaveat(own->record, *data, progress);
    if (!model.originCaveat.empty())
        model.context->caveats.push_back(model.originCaveat);
    return model;
}

Model loadModelForPrediction(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    if (options.experiment)
        return loadModel(file, options, progress);
    Model model = modelOf(ownCheckpoint(file), file.checkpoint.path.filename().string());
    model.file = file.checkpoint.path;
    return model;
}

ReadyRun startFineTuning(const WeightFile& file, const Experiment& given, const LoadOptions& options,
                         const Path& folder, const Progress& progress) {
    verifyChecksums(file.checkpoint);
    std::vector<std::string> notes;
    const Experiment experiment = file.own ? withSplitOf(file.own->record, given, notes, progress) : given;
    const DataSpec spec = dataToLoad(experiment);
    std::shared_ptr<const Dataset> data = loadDataset(spec, progress);
    if (file.own && file.own->record.preprocessing != data->preprocessing) {
        // A new task keeps the file's inputs and fits its own target.
        Preprocessing kept = data->preprocessing;
        const Preprocessing& stored = file.own->record.preprocessing;
        std::tie(kept.columns, kept.imageShape, kept.channels) =
            std::tie(stored.columns, stored.imageShape, stored.channels);
        if (kept.target == stored.target && kept.classes.empty() &&
            spec.reach == dataToLoad(file.own->record.experiment).reach)
            kept.targetScaling = stored.targetScaling;
        try {
            data = loadDataset(spec, progress, &kept);
            notes.emplace_back("The inputs are scaled as they were when the file was trained.");
        } catch (const Error& error) {
            notes.push_back(
                concat("The inputs are scaled afresh, because the file's scaling does not fit them. ", error.what()));
        }
    }
    const Objective objective = objectiveOf(experiment.network, experiment.recipe.loss, data->preprocessing);
    LoadedWeights loaded = loadInto(file, objective.network, experiment.seed, options);
    extend(notes, loaded.notes);
    ReadyRun ready = startRun(experiment, data, folder,
                              StartingWeights{file.checkpoint.path, std::move(loaded.state),
                                              file.own ? fittedRowsCaveat(file.own->record, *data, progress) : ""});
    extend(ready.notes, notes);
    return ready;
}

} // namespace cairn
