#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/scoring/assessment.h"
#include "core/analysis/scoring/class_curves.h"
#include "core/analysis/threshold.h"
#include "core/base/value_lists.h"

namespace cairn::cli {
namespace {

using Fields = std::vector<std::pair<Value, Value>>;

Fields fieldsOf(const Scores& scores) {
    Fields fields;
    Dict intervals;
    for (const auto& [kind, estimate] : scores) {
        fields.emplace_back(std::string(scoreKey(kind)), estimate.value);
        intervals.entries.emplace_back(std::string(scoreKey(kind)), Value::list({estimate.low, estimate.high}));
    }
    fields.emplace_back("intervals", intervals);
    return fields;
}

Value describeBaseline(const Baseline& baseline) {
    Fields fields{{"name", baseline.name}, {"description", baseline.description}};
    extend(fields, fieldsOf(baseline.scores));
    return Value::dict(fields);
}

std::string listScores(const Assessment& assessment) {
    const std::vector<Baseline>& baselines = assessment.baselines();
    Rows rows{{"", "network", "95% interval"}};
    extend(rows[0], mapped(baselines, &Baseline::name));
    for (const auto& [kind, estimate] : assessment.scores()) {
        rows.push_back(
            {std::string(scoreTitle(kind)), formatScore(kind, estimate.value), formatInterval(kind, estimate)});
        for (const Baseline& baseline : baselines)
            rows.back().push_back(formatScore(kind, baseline.scores.at(kind).value));
    }
    return concat(formatColumns(rows), "\nThe constant is ", baselines[0].description, ".\n",
                  baselines.size() > 1 ? concat("The linear model is ", baselines[1].description, ".\n") : "",
                  assessment.method(), '\n');
}

void describeTwoClasses(const Evaluation& result, const std::vector<std::string>& classes, Answer& answer) {
    const ClassCurves curves = curvesOf(result, result.positive);
    answer.text += concat("Precision and recall are those of ", inQuotes(classes[result.positive]), '.',
                          result.threshold ? ' ' + describeThreshold(*result.threshold, classes) : "", '\n');
    extend(answer.fields,
           {{"positive_class", classes[result.positive]},
            {"threshold", result.threshold ? Value(result.threshold->probability) : Value()},
            {"curves", Value::dict({{"threshold", listOf(curves.points, &OperatingPoint::threshold)},
                                    {"recall", listOf(curves.points, &OperatingPoint::recall)},
                                    {"false_positive_rate", listOf(curves.points, &OperatingPoint::falsePositiveRate)},
                                    {"precision", listOf(curves.points, &OperatingPoint::precision)}})},
            {"calibration", Value::dict({{"probability", listOf(curves.calibration, &CalibrationBin::probability)},
                                         {"share", listOf(curves.calibration, &CalibrationBin::share)},
                                         {"rows", listOf(curves.calibration, &CalibrationBin::rows)}})}});
}

void describeClasses(const Evaluation& result, Answer& answer) {
    Rows rows{{"class", "rows", "precision", "recall"}};
    for (const ClassScores& scores : result.classes)
        rows.push_back(
            {scores.name, formatCount(scores.rows), formatPercent(scores.precision), formatPercent(scores.recall)});
    answer.text += '\n' + formatColumns(rows);
    const std::size_t count = result.classes.size();
    extend(answer.fields, {{"classes", listOf(result.classes,
                                              [](const ClassScores& scores) {
                                                  return Value::dict({{"name", scores.name},
                                                                      {"rows", scores.rows},
                                                                      {"precision", scores.precision},
                                                                      {"recall", scores.recall}});
                                              })},
                           {"confusion", listOf(rowsInOrder(std::ssize(result.classes)), [&](std::int64_t actual) {
                                return listOf(std::span(result.confusion).subspan(actual * count, count));
                            })}});
}

} // namespace

Answer evaluate(const Options& options) {
    const WeightFile file = openWeights(options.first, options.load.location);
    LoadedModel model = loadModel(file, options.modelOptions(file), options.progress);
    options.overrideThreshold(model);
    const Split split = options.split == "test" ? Split::Test : options.split == "fit" ? Split::Fit : Split::Validation;
    const Assessment assessment(model, split, options.progress);
    const Evaluation& result = assessment.evaluation();
    Answer answer{.text = concat(model.name, " on ", counted(result.rows(), options.split + " row"), ". ",
                                 assessment.verdict(), "\n\n", listScores(assessment)),
                  .fields = fieldsOf(assessment.scores()),
                  .notes = model.notes,
                  .caveats = assessment.caveats()};
    extend(answer.fields, {{"split", options.split},
                           {"split_by", model.data->spec.splitBy.text()},
                           {"rows", result.rows()},
                           {"interpretation", describeInterpretation(model.diagnosis.parts)},
                           {"verdict", assessment.verdict()},
                           {"baselines", listOf(assessment.baselines(), describeBaseline)},
                           {"trivial", describeBaseline(assessment.baselines()[0])}});
    if (result.classes.size() == 2)
        describeTwoClasses(result, model.preprocessing.classes, answer);
    if (!result.classes.empty())
        describeClasses(result, answer);
    if (const std::string optimism = assessment.optimism(); !optimism.empty())
        answer.caveats.push_back(optimism);
    if (result.testLooks > 0)
        answer.fields.emplace_back("test_looks", result.testLooks);
    if (result.testLooks > 1)
        answer.caveats.push_back(describeTestLooks(result.testLooks));
    return answer;
}

} // namespace cairn::cli
