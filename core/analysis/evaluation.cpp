#include "core/analysis/evaluation.h"

#include "core/base/csv.h"
#include "core/base/lists.h"
#include "core/run/run_folder.h"

#include <algorithm>
#include <chrono>
#include <fcntl.h>
#include <iomanip>
#include <numeric>

namespace cairn {
namespace {

std::vector<double> actualValues(const Dataset& data, Split split) {
    if (!data.preprocessing.classes.empty())
        return {data.of(split).targets.begin(), data.of(split).targets.end()};
    const Selection& selection = data.selectionOf(split);
    const Column& target = requireColumn(selection.part, data.spec.target, "data.target");
    return mapped(selection.rows, [&](std::int64_t row) { return target.numbers[row]; });
}

double meanOf(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

RegressionScores regressionScores(const std::vector<double>& actual, const std::vector<double>& predicted) {
    const double mean = meanOf(actual);
    double absolute = 0;
    double squared = 0;
    double spread = 0;
    for (std::size_t row = 0; row < actual.size(); ++row) {
        const double error = predicted[row] - actual[row];
        absolute += std::abs(error);
        squared += error * error;
        spread += (actual[row] - mean) * (actual[row] - mean);
    }
    const auto rows = static_cast<double>(actual.size());
    return {absolute / rows, std::sqrt(squared / rows), spread > 0 ? 1 - squared / spread : notMeasured};
}

double share(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : notMeasured;
}

void scoreClasses(Evaluation& evaluation, const Dataset& data) {
    const std::vector<std::string>& names = data.preprocessing.classes;
    const std::size_t count = names.size();
    evaluation.confusion.resize(count * count);
    for (std::size_t row = 0; row < evaluation.actual.size(); ++row)
        ++evaluation.confusion[static_cast<std::size_t>(evaluation.actual[row]) * count +
                               static_cast<std::size_t>(evaluation.predicted[row])];
    for (std::size_t label = 0; label < count; ++label) {
        std::int64_t occurs = 0;
        std::int64_t said = 0;
        for (std::size_t other = 0; other < count; ++other) {
            occurs += evaluation.confusion[label * count + other];
            said += evaluation.confusion[other * count + label];
        }
        const std::int64_t right = evaluation.confusion[label * count + label];
        evaluation.classes.push_back({names[label], occurs, share(right, said), share(right, occurs)});
    }
    std::vector<std::int64_t> fitCounts(count);
    for (const float label : data.of(Split::Fit).targets)
        ++fitCounts[static_cast<std::size_t>(label)];
    const auto commonest = std::ranges::max_element(fitCounts) - fitCounts.begin();
    evaluation.trivialAccuracy = share(evaluation.classes[commonest].rows, evaluation.rows());
}

void recordTestLook(const Model& model, const Score& score) {
    const Path path = RunFolder(model.run).testLooks();
    const std::time_t now = std::time(nullptr);
    std::tm utc{};
    ::gmtime_r(&now, &utc);
    const std::string line =
        concat(std::filesystem::exists(path) ? "" : "time,checkpoint,loss\n", std::put_time(&utc, "%FT%TZ"), ',',
               csvText(model.name), ',', formatExact(score.loss), '\n');
    File file(path, O_WRONLY | O_APPEND | O_CREAT);
    file.write(line);
    file.sync();
}

} // namespace

std::vector<std::int64_t> Evaluation::worstRows(std::optional<std::pair<std::int64_t, std::int64_t>> cell) const {
    std::vector<std::int64_t> found;
    for (std::int64_t row = 0; row < rows(); ++row)
        if (!cell || *cell == std::pair<std::int64_t, std::int64_t>(actual[row], predicted[row]))
            found.push_back(row);
    std::ranges::stable_sort(found, std::greater(),
                             [&](std::int64_t row) { return std::isnan(rowLosses[row]) ? INFINITY : rowLosses[row]; });
    return found;
}

Evaluation evaluate(const Model& model, Split split, const Progress& progress) {
    const Dataset& data = *model.data;
    if (data.of(split).rows == 0)
        throw Error("This experiment has no ", splitName(split), " rows. Set data.split or data.test to make some.");
    Judgement judgement = model.judge(data.of(split), progress);
    Evaluation evaluation{split, judgement.score, actualValues(data, split), predictionsOf(model, judgement),
                          std::move(judgement.rowLosses)};
    if (data.preprocessing.classes.empty()) {
        evaluation.regression = regressionScores(evaluation.actual, evaluation.predicted);
        evaluation.trivialRegression =
            regressionScores(evaluation.actual, std::vector(evaluation.rows(), meanOf(actualValues(data, Split::Fit))));
    } else {
        scoreClasses(evaluation, data);
    }
    if (split == Split::Test && !model.run.empty()) {
        recordTestLook(model, evaluation.score);
        evaluation.testLooks = countTestLooks(model.run);
    }
    return evaluation;
}

std::vector<double> predictionsOf(const Model& model, const Judgement& judgement) {
    std::vector<double> predictions(judgement.outputs.size() / judgement.width);
    for (std::int64_t row = 0; row < std::ssize(predictions); ++row)
        predictions[row] = model.preprocessing.classes.empty()
                               ? model.preprocessing.targetScaling.undo(judgement.outputs[row])
                               : static_cast<double>(model.objective.loss.predictedClass(judgement.row(row)));
    return predictions;
}

std::int64_t countTestLooks(const Path& run) {
    const Path path = RunFolder(run).testLooks();
    return std::filesystem::exists(path) ? std::max<std::int64_t>(0, std::ranges::count(readFile(path), '\n') - 1) : 0;
}

std::string describeTestLooks(std::int64_t looks) {
    return looks == 1 ? "The run has recorded this first look at its test rows."
                      : concat("This run's test rows have been scored ", looks,
                               " times. Choosing between looks makes the test score flatter the model.");
}

} // namespace cairn
