#include "core/fine_tuning/fine_tuning.h"

#include "core/analysis/interpretation/class_order.h"
#include "core/analysis/interpretation/interpretation.h"
#include "core/analysis/interpretation/row_errors.h"
#include "core/analysis/loading/earlier_split.h"
#include "core/analysis/loading/source_solving.h"
#include "core/base/lists.h"
#include "core/data/encoding.h"
#include "core/data/labels.h"
#include "core/matching/head.h"
#include "core/network/python/reading/source.h"
#include "core/run/run_data.h"
#include "core/run/training/launch.h"
#include "core/train/inference.h"

namespace cairn {
namespace {

/// The run that is to begin, and what the file's outputs stand for.
struct Tuning {
    Experiment experiment;
    std::shared_ptr<const Dataset> data;
    /// Empty if that is unknown.
    std::vector<std::string> fileClasses;
    std::vector<std::string> notes;
    /// The file is whole, and has only more classes than the data.
    bool hasMoreClasses = false;
};

Tuning tuningOfOwn(const WeightFile& file, const Experiment& given, const Progress& progress) {
    const RunRecord& record = file.own->record;
    Tuning tuning{.fileClasses = record.preprocessing.classes};
    tuning.experiment = withSplitOf(record, given, tuning.notes, progress);
    tuning.experiment.network = solvedNetwork(given.network, file, true);
    DataSpec spec = dataToLoad(tuning.experiment);
    const bool keepsReach = spec.reach == dataToLoad(record.experiment).reach;
    if (python::isPythonSource(given.network))
        spec.reach = reachOf(objectiveOf(record).network);
    tuning.data = loadDataset(spec, progress);
    const Preprocessing& stored = record.preprocessing;
    if (stored == tuning.data->preprocessing)
        return tuning;
    // A new task keeps the file's inputs and fits its own target.
    Preprocessing kept = tuning.data->preprocessing;
    std::tie(kept.columns, kept.imageShape, kept.channels, kept.arrays) =
        std::tie(stored.columns, stored.imageShape, stored.channels, stored.arrays);
    if (kept.target == stored.target && kept.classes.empty() && keepsReach)
        kept.targetScaling = stored.targetScaling;
    try {
        tuning.data = loadDataset(spec, progress, &kept);
        tuning.notes.emplace_back("The inputs are scaled as they were when the file was trained.");
    } catch (const Error& error) {
        tuning.notes.push_back(
            concat("The inputs are scaled afresh, because the file's scaling does not fit them. ", error.what()));
    }
    return tuning;
}

Tuning tuningOfForeign(const WeightFile& file, const Experiment& given, const LoadOptions& options,
                       const Progress& progress) {
    const Interpretation found = interpret(file, {given, readSource(given.data, progress)},
                                           {{options.location, options.repair, true}}, progress);
    Tuning tuning{found.experiment, found.data, found.experiment.data.classes, found.summary()};
    extend(tuning.notes, found.diagnosis.warnings);
    tuning.hasMoreClasses = found.weights && found.weights->untouched.empty();
    if (const auto lists = hintsIn(file.checkpoint.root).classes;
        tuning.fileClasses.empty() && !tuning.hasMoreClasses && !lists.empty())
        tuning.fileClasses = lists[0].items;
    DataSpec& spec = tuning.experiment.data;
    spec.classes = given.data.classes;
    if (found.diagnosis.isScalingLost) {
        const auto scalingOf = [](auto& data) {
            return std::tie(data.standardise, data.mean, data.deviation, data.targetMean, data.targetDeviation);
        };
        scalingOf(spec) = scalingOf(given.data);
        tuning.notes.emplace_back("The file's scaling is unknown, so the run scales the data as a new one would.");
    }
    if (spec != found.experiment.data)
        tuning.data = loadDataset(dataToLoad(tuning.experiment), progress);
    return tuning;
}

/// For each class, the file's output of the same name. A class that has been renamed is known by the output that its
/// rows set off, and so are all of them if the names turn out to mislead.
std::vector<std::int64_t> outputsOfClasses(const Tuning& tuning, const Objective& objective,
                                           const LoadedWeights& loaded, const Progress& progress) {
    const Dataset& data = *tuning.data;
    std::vector<std::int64_t> named = positionsAmong(tuning.fileClasses, data.preprocessing.classes, true);
    if (!loaded.untouched.empty())
        return named;
    const Selection rows = someRows(data.selectionOf(Split::Fit), 10.0 * static_cast<double>(named.size() + 10));
    std::vector<std::string> ignored;
    const Samples samples = encodeRows(rows, data.preprocessing, data.spec.target, ignored);
    const Yardstick yardstick(data, {samples.targets().begin(), samples.targets().end()});
    const std::vector<float> probabilities =
        objective.loss.probabilities(infer(objective, loaded.state, samples, 0, progress).outputs.all());
    const auto measured =
        likeliestOutputs(probabilities, yardstick.actual(), std::vector<std::int64_t>(named.size(), -1));
    named = likeliestOutputs(probabilities, yardstick.actual(), named);
    const RowErrors errors = yardstick.ofProbabilities(probabilities, measured);
    const bool namesMislead = yardstick.beatsConstant(errors) &&
                              yardstick.isBetter(errors, yardstick.ofProbabilities(probabilities, named), 0.5);
    return namesMislead ? measured : named;
}

void moveHeadRows(const WeightFile& file, Tuning& tuning, const Objective& objective, LoadedWeights& loaded,
                  const Progress& progress) {
    const std::vector<std::string> keys = headKeys(objective.network);
    const std::int64_t classes = objective.loss.classes;
    // One output stands for two classes, so its row cannot be shared out among more.
    const auto hasRowForEachClass = [&](const std::string& key) {
        const Array* const old = findArray(file.tensors(), key);
        const Shape& shape = findArray(loaded.state, key)->shape();
        return old && old->shape().size() == shape.size() &&
               std::equal(shape.begin() + 1, shape.end(), old->shape().begin() + 1) &&
               (shape[0] == 1 ? old->shape()[0] == 1 && tuning.fileClasses.size() == 2
                              : old->shape()[0] == std::ssize(tuning.fileClasses));
    };
    if (classes == 0 || keys.empty() || !std::ranges::all_of(keys, hasRowForEachClass))
        return;
    const std::vector<std::int64_t> outputs = outputsOfClasses(tuning, objective, loaded, progress);
    const std::int64_t kept = classes - std::ranges::count(outputs, -1);
    if (kept == 0 || (outputs == rowsInOrder(classes) && loaded.untouched.empty()))
        return;
    loaded.state = withHeadRows(objective.network, std::move(loaded.state), file.tensors(), outputs);
    std::erase_if(loaded.untouched, [&](const std::string& key) { return std::ranges::count(keys, key) > 0; });
    tuning.notes.push_back(concat("The rows of the head follow their classes: ", formatCount(kept), " of the ",
                                  formatCount(classes), " have the file's weights."));
}

} // namespace

ReadyRun startFineTuning(const WeightFile& file, const Experiment& experiment, const LoadOptions& options,
                         const Path& folder, const Progress& progress) {
    verifyChecksums(file.checkpoint);
    Tuning tuning =
        file.own ? tuningOfOwn(file, experiment, progress) : tuningOfForeign(file, experiment, options, progress);
    const Objective objective =
        objectiveOf(tuning.experiment.network, tuning.experiment.recipe.loss, tuning.data->preprocessing);
    const std::vector<Repair> repairs =
        options.repair ? proposeRepairs(file.tensors(), objective.network) : std::vector<Repair>();
    LoadOptions allowed = options;
    allowed.partial |= tuning.hasMoreClasses || (!repairs.empty() && repairs.back().isNewHead());
    LoadedWeights loaded = loadInto(file, objective.network, experiment.seed, allowed);
    moveHeadRows(withKeyRepairs(file, repairs), tuning, objective, loaded, progress);
    extend(tuning.notes, loaded.allNotes());
    ReadyRun ready =
        startRun(tuning.experiment, tuning.data, folder,
                 StartingWeights{file.checkpoint.path, std::move(loaded.state),
                                 file.own ? fittedRowsCaveat(file.own->record, *tuning.data, progress) : ""});
    extend(ready.notes, tuning.notes);
    return ready;
}

} // namespace cairn
