#include "core/analysis/evaluation.h"

#include "core/analysis/threshold.h"
#include "core/base/csv.h"
#include "core/base/lists.h"
#include "core/run/storage/run_folder.h"

#include <QDateTime>

#include <algorithm>

namespace cairn {
namespace {

double share(std::int64_t part, std::int64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : notMeasured;
}

void countOutcomes(Evaluation& evaluation) {
    const std::size_t count = evaluation.classes.size();
    evaluation.confusion.assign(count * count, 0);
    for (std::size_t row = 0; row < evaluation.actual.size(); ++row)
        ++evaluation.confusion[static_cast<std::size_t>(evaluation.actual[row]) * count +
                               static_cast<std::size_t>(evaluation.predicted[row])];
    std::int64_t allRight = 0;
    for (std::size_t label = 0; label < count; ++label) {
        std::int64_t occurs = 0;
        std::int64_t said = 0;
        for (std::size_t other = 0; other < count; ++other) {
            occurs += evaluation.confusion[label * count + other];
            said += evaluation.confusion[other * count + label];
        }
        const std::int64_t right = evaluation.confusion[label * count + label];
        ClassScores& scores = evaluation.classes[label];
        scores = {scores.name, occurs, share(right, said), share(right, occurs)};
        allRight += right;
    }
    evaluation.score.accuracy = share(allRight, evaluation.rows());
}

void recordTestLook(const LoadedModel& model, const Score& score) {
    const Path path = RunFolder(model.run).testLooks();
    const std::string now = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    const std::string line = concat(std::filesystem::exists(path) ? "" : "time,checkpoint,loss\n", now, ',',
                                    csvText(model.name), ',', formatExact(score.loss), '\n');
    File file(path, File::Mode::AppendOrCreate);
    file.write(line);
    file.sync();
}

} // namespace

void Evaluation::decideBy(const std::optional<Threshold>& chosen) {
    threshold = chosen;
    positive = chosen ? chosen->label : positive;
    // A tie goes to the first class.
    predicted = classesBy(chosen.value_or(Threshold{0, 0.5}), probabilities.all());
    countOutcomes(*this);
}

std::vector<std::int64_t> Evaluation::worstRows(std::optional<std::pair<std::int64_t, std::int64_t>> cell) const {
    std::vector<std::int64_t> found;
    for (std::int64_t row = 0; row < rows(); ++row)
        if (!cell || *cell == std::pair<std::int64_t, std::int64_t>(actual[row], predicted[row]))
            found.push_back(row);
    std::ranges::stable_sort(found, std::greater(),
                             [&](std::int64_t row) { return std::isnan(rowLosses[row]) ? INFINITY : rowLosses[row]; });
    return found;
}

Evaluation evaluate(const LoadedModel& model, Split split, const Progress& progress) {
    const Dataset& data = *model.data;
    if (data.of(split).rows == 0)
        throw Error("This experiment has no ", splitName(split), " rows. Set data.split or data.test to make some.");
    Evaluation evaluation = evaluationOf(data, split, model.objective.loss, model.infer(data.of(split), progress));
    if (model.threshold)
        evaluation.decideBy(model.threshold);
    if (split == Split::Test && !model.run.empty()) {
        recordTestLook(model, evaluation.score);
        evaluation.testLooks = countTestLooks(model.run);
    }
    return evaluation;
}

Evaluation evaluationOf(const Dataset& data, Split split, const Loss& loss, Inference inference) {
    Evaluation evaluation{split, inference.score, data.targetsOf(split),
                          predictionsOf(data.preprocessing, loss, inference), std::move(inference.rowLosses)};
    if (loss.classes == 0)
        return evaluation;
    evaluation.probabilities = probabilitiesFrom(loss, inference.outputs);
    evaluation.classes = mapped(data.preprocessing.classes, [](const std::string& name) { return ClassScores{name}; });
    const std::vector<std::int64_t> fitted = data.rowsOfClasses(Split::Fit);
    evaluation.positive = 2 * fitted[0] < fitted[1] ? 0 : 1;
    countOutcomes(evaluation);
    return evaluation;
}

double predictionOf(const Preprocessing& preprocessing, const Loss& loss, std::span<const float> outputs) {
    return loss.classes == 0 ? preprocessing.targetScaling.undo(outputs[0])
                             : static_cast<double>(loss.predictedClass(outputs));
}

std::vector<double> predictionsOf(const Preprocessing& preprocessing, const Loss& loss, const Inference& inference) {
    std::vector<double> predictions;
    inference.outputs.forEachRow([&](std::int64_t, std::span<const float> outputs) {
        predictions.push_back(predictionOf(preprocessing, loss, outputs));
    });
    return predictions;
}

std::string formatOutcome(double value, const Preprocessing& preprocessing) {
    if (!preprocessing.classes.empty())
        return preprocessing.classes[static_cast<std::size_t>(value)];
    const double deviation = preprocessing.targetScaling.deviation;
    if (!(std::abs(value) > 100 * deviation) || std::abs(value) > 1e15 || preprocessing.targetScaling == Scaling())
        return formatScore(value);
    return formatFixed(value, std::clamp(2 - static_cast<int>(std::floor(std::log10(deviation))), 0, 15));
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
