#pragma once

#include "core/analysis/loading/loaded_model.h"

namespace cairn {

struct ClassScores {
    std::string name;
    std::int64_t rows = 0;
    /// NaN where the class is never predicted, or never occurs.
    double precision = 0;
    double recall = 0;
};

/// What a model says to the rows of one split, in evaluation mode.
struct Evaluation {
    Split split = Split::Validation;
    Score score;
    /// For each row: a number in the target's units, or a class's index.
    std::vector<double> actual;
    std::vector<double> predicted;
    std::vector<float> rowLosses;

    /// The rest is for classes. Each row has a probability for each.
    RowValues probabilities;
    std::vector<ClassScores> classes;
    /// Row by actual class, column by predicted.
    std::vector<std::int64_t> confusion;
    /// Of two classes, the one to be found: the second, unless the first is much the rarer.
    std::int64_t positive = 1;
    std::optional<Threshold> threshold;

    /// How often the run's test rows have been scored, this time included.
    std::int64_t testLooks = 0;

    std::int64_t rows() const { return std::ssize(actual); }
    /// Predicts two classes again from their probabilities. Without a threshold, the likelier one is said.
    void decideBy(const std::optional<Threshold>& chosen);
    /// The rows of one cell of the confusion matrix, or else all, with the highest loss first.
    std::vector<std::int64_t> worstRows(std::optional<std::pair<std::int64_t, std::int64_t>> cell = {}) const;
};

/// Scoring the test rows adds a line to the run's test_looks.csv.
Evaluation evaluate(const LoadedModel& model, Split split, const Progress& progress = {});
Evaluation evaluationOf(const Dataset& data, Split split, const Loss& loss, Inference inference);

/// A number in the target's units, or the likeliest class's index, from one row's outputs.
double predictionOf(const Preprocessing& preprocessing, const Loss& loss, std::span<const float> outputs);
/// The same for each row that was scored.
std::vector<double> predictionsOf(const Preprocessing& preprocessing, const Loss& loss, const Inference& inference);
/// For people: a class's name, or a number with enough digits to tell it from the target's other values.
std::string formatOutcome(double value, const Preprocessing& preprocessing);

std::int64_t countTestLooks(const Path& run);
std::string describeTestLooks(std::int64_t looks);

} // namespace cairn
