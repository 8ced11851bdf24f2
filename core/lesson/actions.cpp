#include "core/lesson/actions.h"

#include "core/analysis/comparing/weight_diff.h"
#include "core/analysis/scoring/scores.h"
#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/checkpoint/convert.h"
#include "core/checkpoint/tree.h"
#include "core/platform/process.h"
#include "core/run/run_data.h"
#include "core/run/training/live_run.h"
#include "core/train/engine_library.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <algorithm>

namespace cairn {
namespace {

using View = decltype(ActionResult::view);

/// Where a training starts: afresh, or from an earlier one's checkpoint with only some of its parts.
void continueFrom(const ActionContext& context, LiveRun& run, Trained& result) {
    RunState state = context.checkpoint().state;
    for (const auto& [key, part] :
         {std::pair("optimizer", &TrainerState::optimizer), std::pair("scheduler", &TrainerState::scheduler),
          std::pair("generator", &TrainerState::generator)})
        if (context.number(key, 1) == 0)
            state.trainer.*part = {};
    run.restore(state);
    result.best = context.trained("from").best;
    result.history = context.trained("from").history;
    trimAfter(result.history, state.epoch());
    result.record.origin = {Origin::Kind::Branch, {}, state.epoch()};
}

Trained trainOnce(const ActionContext& context, const Experiment& experiment,
                  const std::shared_ptr<const Dataset>& data, bool watched) {
    LiveRun run(newRecord(experiment, *data), *data);
    Trained result{run.record(), data, {}, run.state()};
    if (context.action.arguments.find("from"))
        continueFrom(context, run, result);
    const bool drawsSurface = context.number("surface", 0) != 0;
    if (drawsSurface && (elementCount(data->preprocessing.inputShape()) != 2 || !result.history.empty()))
        throw Error("A surface needs a fresh training on exactly two inputs. Choose two columns of numbers.");
    result.latest = run.state();
    while (!run.ending()) {
        const LiveRun::Epoch epoch = run.advance({context.progress.stop});
        result.history.push_back(epoch.metrics);
        if (epoch.diverged)
            break;
        result.latest = run.state();
        if (epoch.isBest)
            result.best = result.latest;
        if (drawsSurface)
            result.epochs.push_back(result.latest.trainer.model);
        if (watched && context.onEpoch)
            context.onEpoch(result);
    }
    return result;
}

View train(const ActionContext& context) {
    Experiment experiment = context.experiment();
    // The rows stay the same from seed to seed, so that the spread is that of the training alone.
    experiment.data.splitSeed = experiment.data.splitSeed.value_or(context.base.seed);
    const auto data = loadDataset(dataToLoad(experiment), context.progress);
    experiment.seed += static_cast<std::int64_t>(context.number("seed_offset", 0));
    Trained result = trainOnce(context, experiment, data, true);
    double lowest = result.best.validation.loss;
    double highest = lowest;
    for (int repeat = 1; repeat < std::min(context.number("seeds", 1), 100.0); ++repeat) {
        ++experiment.seed;
        Trained again = trainOnce(context, experiment, data, false);
        lowest = std::min(lowest, again.best.validation.loss);
        highest = std::max(highest, again.best.validation.loss);
        result.repeats.push_back(std::move(again.history));
    }
    const std::int64_t rows = data->of(Split::Fit).rows;
    const std::int64_t size = experiment.recipe.batchSize.value_or(rows);
    const bool hasShortBatch = rows % size != 0 && !experiment.recipe.dropLast;
    context.report("epochs", result.latest.epoch());
    context.report("best_epoch", result.best.epoch());
    context.report("best_loss", result.best.validation.loss);
    context.report("best_accuracy", result.best.validation.accuracy);
    context.report("latest_loss", result.latest.validation.loss);
    context.report("latest_accuracy", result.latest.validation.accuracy);
    context.report("gap", result.latest.validation.loss / result.best.validation.loss - 1);
    context.report("fit_loss", result.history.empty() ? notMeasured : result.history.back().fit.loss);
    context.report("lowest", lowest);
    context.report("highest", highest);
    context.report("rows", rows);
    context.report("batches", rows / size + (hasShortBatch ? 1 : 0));
    context.report("last_batch", hasShortBatch ? rows % size : size);
    // `best = model.state_dict()` holds the live tensors, which every later step overwrites.
    if (context.number("keep_by_reference", 0) != 0)
        result.best.trainer.model = result.latest.trainer.model;
    return result;
}

View listKeys(const ActionContext& context) {
    Network network(context.text("network"));
    const auto& entries = network.entries();
    context.report("entries", entries.size());
    context.report("parameter_tensors", std::ranges::count(entries, Entry::Role::Parameter, &Entry::role));
    context.report("parameters", network.count(Entry::Role::Parameter));
    context.report("buffers", network.bufferCount());
    return network;
}

View load(const ActionContext& context) {
    RunCheckpoint saved = context.checkpoint();
    Experiment experiment = context.experiment();
    experiment.network = context.text("network", experiment.network);
    StateDict tensors = saved.state.trainer.model;
    const std::vector<std::string> omitted = context.texts("omit");
    std::erase_if(tensors, [&](const NamedArray& tensor) { return isWithinAny(tensor.name, omitted); });
    const WeightFile file = weightsIn({"best.pt", "zip", Value::stateDict(tensors)});
    // The weights that a load leaves alone are those of a new process, with another seed.
    const Dataset& data = *context.trained("from").data;
    experiment.data = data.spec;
    experiment.data.standardise = data.spec.standardise.value_or(true);
    ++experiment.seed;
    const GivenData given{experiment, readSource(experiment.data, context.progress)};
    LoadReport report = assessLoad(file, experiment.network, &given, context.progress);
    // The lesson has only just trained these weights, so how to read them is not in question.
    report.diagnosis.parts.clear();
    using Status = KeyMatch::Status;
    context.report("matches", report.keys.matches());
    context.report("loadable", report.keys.loadable());
    context.report("missing", report.keys.keys(Status::Missing).size());
    context.report("unexpected", report.keys.keys(Status::Unexpected).size());
    context.report("mismatched", report.keys.keys(Status::SizeMismatch).size());
    context.report("loss", report.evidence ? report.evidence->loaded().loss : notMeasured);
    context.report("untrained_loss", report.evidence ? report.evidence->untrained().loss : notMeasured);
    context.report("caught", !report.diagnosis.warnings.empty());
    context.report("repairs", report.repairs.size());
    context.report("repair", report.repairs.empty() ? "" : report.repairs[0].description);
    return report;
}

View predictThrice(const ActionContext& context) {
    const LoadedModel model = modelOf(context.checkpoint(), "");
    Samples row = context.trained("from").data->of(Split::Validation);
    row.rows = 1;
    row.target.reset();
    const bool inTraining = context.text("mode", "eval") == "train";
    TextTable table{{"Call", inTraining ? "In training mode" : "In evaluation mode"}};
    std::vector<double> answers;
    for (std::int64_t call = 1; call <= 3; ++call) {
        const Inference inference = inTraining
                                        ? Inference{engine().inferInTrainingMode(model.objective.network, model.weights,
                                                                                 row, model.experiment.seed + call)}
                                        : model.infer(row);
        answers.push_back(model.preprocessing.classes.empty()
                              ? predictionsOf(model.preprocessing, model.objective.loss, inference)[0]
                              : model.objective.loss.probabilities(inference.outputs.all())[0]);
        context.report(concat("answer", call), answers.back());
        table.push_back({concat(call), formatScore(answers.back())});
    }
    context.report("spread", std::ranges::max(answers) - std::ranges::min(answers));
    return table;
}

View diff(const ActionContext& context) {
    const auto weightsOf = [&](std::string_view key) {
        const Trained& run = context.trained(key);
        return (context.text(concat(key, "_which"), "latest") == "best" ? run.best : run.latest).trainer.model;
    };
    TextTable table{{"Tensor", "Largest difference"}};
    double largest = 0;
    for (const TensorDiff& tensor : diffWeights(weightsOf("a"), weightsOf("b")).tensors) {
        largest = std::max(largest, tensor.comparable() ? tensor.largest : INFINITY);
        table.push_back({tensor.name, tensor.identical ? "none: the same bits" : formatScore(tensor.largest)});
    }
    context.report("largest", largest);
    return table;
}

/// Scores a saved file in a real second process.
View scoreInChild(const ActionContext& context) {
    const RunCheckpoint saved = context.checkpoint();
    const QTemporaryDir scratch;
    const Path folder = scratch.path().toStdString();
    const std::string split = context.text("split", "validation");
    std::vector<std::string> arguments{"evaluate", folder / "best.pt", "--split", split, "--json"};
    if (context.number("weights_only", 0) != 0) {
        saveWeights(folder / "best.pt", saved.state.trainer.model);
        replaceFile(folder / "experiment.toml", formatExperiment(context.experiment(), {}));
        arguments.insert(arguments.end(), {"--experiment", folder / "experiment.toml"});
    } else {
        saveRunCheckpoint(folder / "best.pt", saved.record, saved.state);
    }
    const ProcessOutcome child = runProcess(commandLineProgram(), arguments, context.progress);
    if (child.status != 0)
        throw Error("The second process failed. ", trimmed(child.err));
    const QJsonObject answer = QJsonDocument::fromJson(QByteArray::fromStdString(child.out)).object();
    const bool isRegression = saved.record.preprocessing.classes.empty();
    const double error =
        isRegression ? answer["mae"].toDouble(notMeasured) : 1 - answer["accuracy"].toDouble(notMeasured);
    const Evaluation here = evaluate(modelOf(saved, "", context.trained("from").data), Split::Validation);
    const Resampling rows(context.trained("from").data->selectionOf(Split::Validation), here.actual);
    const double ownError = isRegression ? estimateScore(ScoreKind::Mae, here, rows).value : 1 - here.score.accuracy;
    const std::string measure = isRegression ? "mean absolute error" : "error rate";
    context.report("error", error);
    context.report("own_error", ownError);
    context.report("measure", measure);
    return TextTable{{"Process", "Rows", measure},
                     {"The one that trained", "validation", formatScore(ownError)},
                     {"A new one, from the file", split, formatScore(error)}};
}

View open(const ActionContext& context) {
    const Path path = context.lesson.folder / context.text("file");
    Checkpoint checkpoint = readCheckpoint(readLessonFile(path), path.filename());
    const std::vector<std::string> refused =
        mapped(checkpoint.refusals, [](const Refusal& refusal) { return '`' + refusal.name + '`'; });
    context.report("refusals", refused.size());
    context.report("refused", listed(refused));
    context.report("tensors", allTensors(checkpoint.root).size());
    return checkpoint;
}

} // namespace

const std::vector<ActionKind>& actionKinds() {
    static const std::vector<ActionKind> kinds{
        {"train",
         {"set", "from", "which", "optimizer", "scheduler", "generator", "seed_offset", "seeds", "keep_by_reference",
          "surface"},
         train},
        {"keys", {"network"}, listKeys},
        {"load", {"from", "which", "network", "omit"}, load},
        {"predict", {"from", "which", "mode"}, predictThrice},
        {"diff", {"a", "a_which", "b", "b_which"}, diff},
        {"process", {"from", "which", "split", "weights_only", "set"}, scoreInChild},
        {"open", {"file"}, open}};
    return kinds;
}

} // namespace cairn
