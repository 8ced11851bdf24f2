#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/comparison.h"
#include "core/analysis/prediction.h"
#include "core/analysis/python_export.h"
#include "core/base/lists.h"
#include "core/base/value_lists.h"
#include "core/run/stored_run.h"

#include <algorithm>

namespace cairn::cli {
namespace {

void describeRegression(const Evaluation& result, Answer& answer) {
    const RegressionScores& ours = result.regression;
    const RegressionScores& trivial = result.trivialRegression;
    answer.text += formatColumns({{"", "model", "always the mean"},
                                  {"MAE", formatScore(ours.mae), formatScore(trivial.mae)},
                                  {"RMSE", formatScore(ours.rmse), formatScore(trivial.rmse)},
                                  {"R2", formatScore(ours.r2), formatScore(trivial.r2)}});
    answer.fields.insert(
        answer.fields.end(),
        {{"mae", ours.mae},
         {"rmse", ours.rmse},
         {"r2", ours.r2},
         {"trivial", Value::dict({{"mae", trivial.mae}, {"rmse", trivial.rmse}, {"r2", trivial.r2}})}});
}

void describeClasses(const Evaluation& result, Answer& answer) {
    Rows rows{{"class", "rows", "precision", "recall"}};
    for (const ClassScores& scores : result.classes)
        rows.push_back(
            {scores.name, formatCount(scores.rows), formatPercent(scores.precision), formatPercent(scores.recall)});
    answer.text +=
        concat("accuracy ", formatPercent(result.score.accuracy),
               "; always the commonest class: ", formatPercent(result.trivialAccuracy), "\n\n", formatColumns(rows));
    std::vector<Value> confusion;
    const std::size_t count = result.classes.size();
    confusion.reserve(count);
    for (std::size_t actual = 0; actual < count; ++actual)
        confusion.push_back(listOf(std::span(result.confusion).subspan(actual * count, count)));
    answer.fields.insert(answer.fields.end(),
                         {{"accuracy", result.score.accuracy},
                          {"trivial", Value::dict({{"accuracy", result.trivialAccuracy}})},
                          {"classes", listOf(result.classes,
                                             [](const ClassScores& scores) {
                                                 return Value::dict({{"name", scores.name},
                                                                     {"rows", scores.rows},
                                                                     {"precision", scores.precision},
                                                                     {"recall", scores.recall}});
                                             })},
                          {"confusion", Value::list(confusion)}});
}

Value describeTensor(const TensorDiff& tensor) {
    return Value::dict({{"name", tensor.name},
                        {"identical", tensor.identical},
                        {"max_abs_diff", tensor.largest},
                        {"norm", tensor.norm},
                        {"relative", tensor.relative},
                        {"cosine", tensor.cosine}});
}

Value describeScores(const std::string& name, const std::optional<Contest>& contest, Evaluation Contest::* side) {
    const Score score = contest ? (*contest.*side).score : Score();
    return Value::dict({{"name", name}, {"loss", score.loss}, {"accuracy", score.accuracy}});
}

} // namespace

Answer evaluate(const Options& options) {
    const WeightFile file = openWeights(options.first, options.load.location);
    const Model model = loadModel(file, options.modelOptions(file), options.progress);
    const Split split = options.split == "test" ? Split::Test : options.split == "fit" ? Split::Fit : Split::Validation;
    const Evaluation result = cairn::evaluate(model, split, options.progress);
    Answer answer{concat(model.name, " on ", counted(result.rows(), options.split + " row"), ": loss ",
                         formatScore(result.score.loss), '\n'),
                  {{"loss", result.score.loss}, {"split", options.split}, {"rows", result.rows()}},
                  model.notes};
    (result.classes.empty() ? describeRegression : describeClasses)(result, answer);
    if (result.testLooks > 0)
        answer.fields.emplace_back("test_looks", result.testLooks);
    if (result.testLooks > 1)
        answer.notes.push_back(describeTestLooks(result.testLooks));
    return answer;
}

Answer predict(const Options& options) {
    const WeightFile file = openWeights(options.first, options.load.location);
    // Settings for reading a table are meant for the input, and need none of the run's data.
    const auto isForInput = [](const std::string& assignment) {
        Experiment changed;
        applyOverrides(changed, {assignment});
        return changed.data.table != TableOptions();
    };
    Options forModel = options;
    if (options.experiment.empty())
        std::erase_if(forModel.overrides, isForInput);
    const Model model = loadModelForPrediction(file, forModel.modelOptions(file), options.progress);
    const Predictions result = cairn::predict(
        model, readInputFor(model, options.second, options.overrides, options.progress), options.progress);
    Answer answer{.fields = {{"rows", result.values.size()}}, .notes = model.notes, .textIsData = true};
    extend(answer.notes, result.notes);
    if (!options.out.empty()) {
        savePredictions(options.out, result, model, options.second);
    } else if (!options.json) {
        answer.text = formatPredictions(result);
    } else {
        answer.fields.emplace_back("predictions", listOf(result.values, [&](double value) {
                                       return result.classes.empty()
                                                  ? Value(value)
                                                  : Value(result.classes[static_cast<std::size_t>(value)]);
                                   }));
    }
    return answer;
}

Answer compare(const Options& options) {
    const auto contender = [&](const Path& path) {
        const WeightFile file = openWeights(path, options.load.location);
        return contenderFrom(file, options.modelOptions(file), options.progress);
    };
    const Contender a = contender(options.first);
    const Contender b = contender(options.second);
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
                     {"a", describeScores(result.nameA, result.contest, &Contest::a)},
                     {"b", describeScores(result.nameB, result.contest, &Contest::b)},
                     {"tensors", listOf(result.weights.tensors, describeTensor)},
                     {"structure", listOf(result.weights.structure())},
                     {"settings", listOf(result.settings, [](const SettingChange& change) {
                          return Value::dict({{"key", change.key}, {"a", change.before}, {"b", change.after}});
                      })}};
    if (const std::optional<Contest>& contest = result.contest)
        answer.fields.emplace_back(
            "loss_gap",
            Value::dict({{"mean", contest->loss.mean}, {"low", contest->loss.low}, {"high", contest->loss.high}}));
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
