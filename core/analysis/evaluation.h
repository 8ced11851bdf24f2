#pragma once

#include "core/analysis/model.h"

namespace cairn {

/// In the target's own units.
struct RegressionScores {
    double mae = 0;
    double rmse = 0;
    double r2 = 0;
};

struct ClassScores {
    std::string name;
    std::int64_t rows = 0;
    /// NaN where the class is never predicted, or never occurs.
    double precision = 0;
    double recall = 0;
};

/// How a model does on one split, in evaluation mode.
struct Evaluation {
    Split split = Split::Validation;
    Score score;
    /// For each row: a number in the target's units, or a class's index.
    std::vector<double> actual;
    std::vector<double> predicted;
    std::vector<float> rowLosses;

    /// For regression. The trivial predictor always says the mean of the fit rows.
    RegressionScores regression;
    RegressionScores trivialRegression;

    /// For classes. The trivial predictor always says the commonest class of the fit rows.
    std::vector<ClassScores> classes;
    /// Row by actual class, column by predicted.
    std::vector<std::int64_t> confusion;
    double trivialAccuracy = notMeasured;

    /// How often the run's test rows have been scored, this time included.
    std::int64_t testLooks = 0;

    std::int64_t rows() const { return std::ssize(actual); }
    /// The rows of one cell of the confusion matrix, or else all, with the highest loss first.
    std::vector<std::int64_t> worstRows(std::optional<std::pair<std::int64_t, std::int64_t>> cell = {}) const;
};

/// Scoring the test rows adds a line to the run's test_looks.csv.
Evaluation evaluate(const Model& model, Split split, const Progress& progress = {});

/// A number in the target's units, or a class's index, for each row that was judged.
std::vector<double> predictionsOf(const Model& model, const Judgement& judgement);
std::int64_t countTestLooks(const Path& run);
std::string describeTestLooks(std::int64_t looks);

} // namespace cairn
