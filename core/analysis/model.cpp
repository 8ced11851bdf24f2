#include "core/analysis/model.h"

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

} // namespace

Judgement Model::judge(const Samples& samples, const Progress& progress) const {
    return cairn::judge(objective, weights, samples, experiment.recipe.threads, progress);
}

Model modelOf(const RunCheckpoint& checkpoint, std::string name, std::shared_ptr<const Dataset> data) {
    const RunRecord& record = checkpoint.record;
    return {std::move(name),      objectiveOf(record), checkpoint.state.trainer.model,
            record.preprocessing, record.experiment,   std::move(data)};
}

Model loadModel(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    const std::string name = file.checkpoint.path.filename().string();
    if (!options.experiment) {
        RunCheckpoint own = ownCheckpoint(file);
        const std::shared_ptr<const Dataset> data = loadRunData(own.record, options.movedData, progress);
        Model model = modelOf(own, name, data);
        model.run = runAround(file.checkpoint.path);
        return model;
    }
    const Experiment& experiment = *options.experiment;
    const auto data =
        loadDataset(experiment.data, experiment.seed, progress, file.own ? &file.own->record.preprocessing : nullptr);
    const Preprocessing& preprocessing = data->preprocessing;
    Objective objective = objectiveOf(experiment.network, experiment.recipe.loss, preprocessing);
    LoadedWeights loaded = loadInto(file, objective.network, experiment.seed, options.load);
    const bool ownData = file.own && file.own->record.fingerprint == data->fingerprint;
    if (const Experiment* own = file.own ? &file.own->record.experiment : nullptr;
        own && !ownData && experiment.data.validation.empty() &&
        Path(own->data.source).filename() == Path(experiment.data.source).filename() &&
        (own->seed != experiment.seed || own->data.split != experiment.data.split))
        loaded.notes.emplace_back("The checkpoint was trained with another seed or split. It has fitted on some of "
                                  "these validation and test rows, which flatters its scores.");
    return {name,
            std::move(objective),
            std::move(loaded.state),
            preprocessing,
            experiment,
            data,
            ownData ? runAround(file.checkpoint.path) : Path(),
            std::move(loaded.notes)};
}

Model loadModelForPrediction(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    return options.experiment ? loadModel(file, options, progress)
                              : modelOf(ownCheckpoint(file), file.checkpoint.path.filename().string());
}

ReadyRun startFineTuning(const WeightFile& file, const Experiment& experiment, const LoadOptions& options,
                         const Path& folder, const Progress& progress) {
    verifyChecksums(file.checkpoint);
    std::shared_ptr<const Dataset> data = loadDataset(experiment.data, experiment.seed, progress);
    std::vector<std::string> notes;
    if (file.own && file.own->record.preprocessing != data->preprocessing) {
        // A new task keeps the file's inputs and fits its own target.
        Preprocessing kept = data->preprocessing;
        const Preprocessing& stored = file.own->record.preprocessing;
        std::tie(kept.columns, kept.imageShape, kept.channels) =
            std::tie(stored.columns, stored.imageShape, stored.channels);
        if (kept.target == stored.target && kept.classes.empty())
            kept.targetScaling = stored.targetScaling;
        try {
            data = loadDataset(experiment.data, experiment.seed, progress, &kept);
            notes.emplace_back("The inputs are scaled as they were when the file was trained.");
        } catch (const Error& error) {
            notes.push_back(
                concat("The inputs are scaled afresh, because the file's scaling does not fit them. ", error.what()));
        }
    }
    const Objective objective = objectiveOf(experiment.network, experiment.recipe.loss, data->preprocessing);
    LoadedWeights loaded = loadInto(file, objective.network, experiment.seed, options);
    extend(notes, loaded.notes);
    ReadyRun ready = startRun(experiment, data, folder, StartingWeights{file.checkpoint.path, std::move(loaded.state)});
    extend(ready.notes, notes);
    return ready;
}

} // namespace cairn
