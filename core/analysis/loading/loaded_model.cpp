#include "core/analysis/loading/loaded_model.h"

#include "core/analysis/loading/earlier_split.h"
#include "core/base/lists.h"
#include "core/run/run_data.h"
#include "core/run/storage/stored_run.h"

namespace cairn {
namespace {

RunCheckpoint ownCheckpoint(const WeightFile& file) {
    RunCheckpoint own = file.own ? *file.own : readRunCheckpoint(file.checkpoint);
    verifyChecksums(file.checkpoint);
    return own;
}

bool isItsRunsBest(const RunState& state) {
    return state.best.hasEpoch() && state.best.epoch == state.epoch();
}

} // namespace

Inference LoadedModel::infer(const Samples& samples, const Progress& progress) const {
    return cairn::infer(objective, weights, samples, experiment.recipe.threads, progress);
}

LoadedModel modelOf(const RunCheckpoint& checkpoint, std::string name, std::shared_ptr<const Dataset> data) {
    RunRecord record = checkpoint.record;
    if (data)
        completeRecord(record, *data);
    Objective objective = objectiveOf(record);
    Diagnosis diagnosis;
    try {
        requireLearnable(objective);
    } catch (const Error& error) {
        diagnosis.doubts = {concat("This run could not learn as it should. ", error.what())};
    }
    return {.name = std::move(name),
            .objective = std::move(objective),
            .weights = checkpoint.state.trainer.model,
            .preprocessing = record.preprocessing,
            .experiment = record.experiment,
            .data = std::move(data),
            .threshold = checkpoint.threshold,
            .isChosenEpoch = isItsRunsBest(checkpoint.state),
            .originCaveat = record.origin.caveat,
            .context = record.context,
            .diagnosis = std::move(diagnosis)};
}

LoadedModel loadModel(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    const std::string name = file.checkpoint.path.filename().string();
    if (!options.experiment) {
        RunCheckpoint own = ownCheckpoint(file);
        const std::shared_ptr<const Dataset> data = loadRunData(own.record, options.movedData, progress);
        LoadedModel model = modelOf(own, name, data);
        model.run = runAround(file.checkpoint.path);
        model.file = file.checkpoint.path;
        return model;
    }
    const RunCheckpoint* const own = file.own ? &*file.own : nullptr;
    // The file may need its data read in another way than the experiment would.
    Experiment experiment = *options.experiment;
    if (own)
        experiment.data = own->record.preprocessing.constrain(experiment.data);
    const Interpretation found = interpret(file, {experiment, readSource(experiment.data, progress)},
                                           {options.load, options.mayChangeNetwork}, progress);
    const std::shared_ptr<const Dataset>& data = found.data;
    const LoadedWeights loaded =
        found.weights ? *found.weights : loadInto(file, found.objective.network, experiment.seed, options.load);
    LoadedModel model{name, found.objective, loaded.state, data->preprocessing, found.experiment, data,
                      {},   found.summary()};
    extend(model.notes, loaded.allNotes());
    model.diagnosis = found.diagnosis;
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

LoadedModel loadModelForPrediction(const WeightFile& file, const ModelOptions& options, const Progress& progress) {
    if (options.experiment)
        return loadModel(file, options, progress);
    LoadedModel model = modelOf(ownCheckpoint(file), file.checkpoint.path.filename().string());
    model.file = file.checkpoint.path;
    return model;
}

} // namespace cairn
