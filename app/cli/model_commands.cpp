#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/comparing/comparison.h"
#include "core/analysis/forward_pass.h"
#include "core/analysis/prediction.h"
#include "core/analysis/threshold.h"
#include "core/base/lists.h"
#include "core/base/value_lists.h"
#include "core/checkpoint/json.h"
#include "core/data/arrays/array_file.h"
#include "core/experiment/network_file.h"
#include "core/export/python_export.h"
#include "core/run/storage/expendable.h"
#include "core/run/storage/stored_run.h"

#include <algorithm>

namespace cairn::cli {
namespace {

Value describeTensor(const TensorDiff& tensor) {
    return Value::dict({{"name", tensor.name},
                        {"identical", tensor.identical},
                        {"max_abs_diff", tensor.largest},
                        {"norm", tensor.norm},
                        {"relative", tensor.relative},
                        {"cosine", tensor.cosine}});
}

Value describeScores(const ComparedCheckpoint& compared, const std::optional<ScoreComparison>& scores,
                     Evaluation ScoreComparison::* side) {
    const Score score = scores ? (*scores.*side).score : Score();
    return Value::dict({{"name", compared.name},
                        {"loss", score.loss},
                        {"accuracy", score.accuracy},
                        {"interpretation", describeInterpretation(compared.model ? compared.model->diagnosis.parts
                                                                                 : std::vector<InterpretedPart>())}});
}

Answer predictArrays(const WeightFile& file, const Options& options) {
    if (lowercased(options.out.extension().string()) != ".npz" || !hasArrayName(options.second))
        throw Error("The bare forward pass takes an .npz or an .npy file, and writes an .npz file.");
    requireExpendable(options.out, {file.checkpoint.path, options.second});
    const std::string network = !options.networks.empty() ? withSourceRead(options.networks.back())
                                : options.experiment.empty()
                                    ? ""
                                    : loadExperiment(options.experiment, options.overrides).network;
    const ForwardResult result = runForward(file, network, readArrays(options.second), options.load);
    writeArrays(options.out, result.outputs);
    Dict shapes;
    std::vector<std::string> written;
    for (const auto& [name, array] : result.outputs) {
        shapes.entries.emplace_back(name, listOf(array.shape()));
        written.push_back(concat(name, ' ', formatShape(array.shape())));
    }
    return {concat("Wrote ", listed(written), " in ", options.out.string(), '\n'), {{"outputs", shapes}}, result.notes};
}

} // namespace

Answer predict(const Options& options) {
    const WeightFile file = openWeights(options.first, options.load.location);
    if (hasArrayName(options.out))
        return predictArrays(file, options);
    // Settings for reading a table are meant for the input, and need none of the run's data.
    const auto isForInput = [](const std::string& assignment) {
        Experiment changed;
        applyOverrides(changed, {assignment});
        return changed.data.table != TableOptions() || changed.data.image.raw || changed.data.image.bits;
    };
    Options forModel = options;
    if (options.experiment.empty())
        std::erase_if(forModel.overrides, isForInput);
    LoadedModel model = loadModelForPrediction(file, forModel.modelOptions(file), options.progress);
    options.overrideThreshold(model);
    const Predictions result =
        cairn::predict(model, readInputFor(model, options.second, options.overrides, options.progress),
                       options.fill ? EmptyColumns::Fill : EmptyColumns::Refuse, options.progress);
    Answer answer{
        .fields = {{"rows", result.values.size()}, {"interpretation", describeInterpretation(model.diagnosis.parts)}},
        .notes = model.notes,
        .textIsData = true,
        .caveats = result.caveats};
    extend(answer.notes, result.notes);
    if (!options.out.empty()) {
        savePredictions(options.out, result, model, options.second, options.progress);
    } else if (!options.json) {
        answer.rest = [result](const Answer::Write& write) { writePredictions(result, write); };
    } else {
        answer.fields.emplace_back("predictions", listOf(result.values, [&](double value) {
                                       return result.classes.empty()
                                                  ? Value(value)
                                                  : Value(result.classes[static_cast<std::size_t>(value)]);
                                   }));
        if (!result.classes.empty()) {
            answer.fields.emplace_back("classes", listOf(result.classes));
            answer.rest = [probabilities = result.probabilities](const Answer::Write& write) {
                write("\"probabilities\":[");
                probabilities.forEachRow([&](std::int64_t row, std::span<const float> values) {
                    write((row > 0 ? "," : "") + formatJson(listOf(values)));
                });
                write("]");
            };
        }
    }
    return answer;
}

Answer threshold(const Options& options) {
    const Path file = checkpointFile(options.first);
    if (!isRunCheckpoint(openCheckpoint(file)))
        throw Error(file.string(),
                    " was not written by Cairn, which leaves it as it is. Pass --threshold to evaluate and predict.");
    LoadedModel model = modelOf(loadRunCheckpoint(file), {});
    options.overrideThreshold(model);
    storeThreshold(file, model.weights, model.threshold);
    return {concat("Saved ", file.string(), ". ",
                   model.threshold ? describeThreshold(*model.threshold, model.preprocessing.classes)
                                   : "It says the likelier class.",
                   '\n'),
            {{"threshold", model.threshold ? Value(model.threshold->probability) : Value()}}};
}

Answer compare(const Options& options) {
    const auto compared = [&](const Path& path, std::size_t position) {
        const WeightFile file = openWeights(path, options.load.location);
        return comparedFrom(file, options.modelOptions(file, position), options.progress);
    };
    const ComparedCheckpoint a = compared(options.first, 0);
    const ComparedCheckpoint b = compared(options.second, 1);
    const Comparison result = cairn::compare(a, b, options.progress);
    Answer answer{concat("A: ", result.nameA, "\nB: ", result.nameB, '\n', result.verdict, '\n'), {}, result.notes};
    if (const std::string& advice = (a.model ? b : a).advice; !advice.empty())
        answer.notes.push_back(advice);
    for (const SettingChange& change : result.settings)
        answer.text += concat(change.key, ": ", change.before, " in A, ", change.after, " in B\n");
    for (const std::string& line : result.weights.structure())
        answer.text += line + '\n';
    Rows rows{{"tensor", "change", "largest", "cosine"}};
    for (const TensorDiff& tensor : result.weights.ranked())
        if (tensor.comparable() && !tensor.identical)
            rows.push_back(
                {tensor.name, formatPercent(tensor.relative), formatScore(tensor.largest), formatScore(tensor.cosine)});
    if (rows.size() > 1)
        answer.text += '\n' + formatColumns(rows);
    answer.fields = {{"identical", result.weights.identical()},
                     {"verdict", result.verdict},
                     {"a", describeScores(a, result.scores, &ScoreComparison::a)},
                     {"b", describeScores(b, result.scores, &ScoreComparison::b)},
                     {"tensors", listOf(result.weights.tensors, describeTensor)},
                     {"structure", listOf(result.weights.structure())},
                     {"settings", listOf(result.settings, [](const SettingChange& change) {
                          return Value::dict({{"key", change.key}, {"a", change.before}, {"b", change.after}});
                      })}};
    if (const std::optional<ScoreComparison>& scores = result.scores) {
        const Estimate& gap = scores->lossGap;
        answer.fields.emplace_back("loss_gap",
                                   Value::dict({{"mean", gap.value}, {"low", gap.low}, {"high", gap.high}}));
        answer.caveats = scores->caveats;
    }
    answer.status = result.weights.identical() ? Answer::Status::Success : Answer::Status::Negative;
    return answer;
}

Answer exportModel(const Options& options) {
    if (!isRunCheckpoint(openCheckpoint(checkpointFile(options.first))))
        throw Error(options.first.string(),
                    " was not written by Cairn, so it has no network, scaling or recipe to export. convert saves its "
                    "weights, and train --init makes a run from them.");
    const Exported exported =
        exportToPython(loadRunCheckpoint(checkpointFile(options.first)), options.out, options.data, options.progress);
    return {concat("Wrote ", listed(exported.files, 20), " in ", options.out.string(), '\n'),
            {{"files", listOf(exported.files)}},
            exported.notes};
}

} // namespace cairn::cli
