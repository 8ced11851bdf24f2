#pragma once

#include "core/analysis/evaluation.h"
#include "core/analysis/scoring/resampling.h"

namespace cairn {

enum class ScoreKind {
    Mae,
    Rmse,
    R2,
    Accuracy,
    BalancedAccuracy,
    Auc,
    AveragePrecision,
    Precision,
    Recall,
    Brier,
    Loss
};

/// As JSON has it: "balanced_accuracy".
std::string_view scoreKey(ScoreKind kind);
/// For people: "balanced accuracy".
std::string_view scoreTitle(ScoreKind kind);
bool isHigherBetter(ScoreKind kind);
std::string formatScore(ScoreKind kind, double value);
/// "0.81 to 0.93"; empty where there is none.
std::string formatInterval(ScoreKind kind, const Estimate& estimate);
ScoreKind scoreKindOf(Monitor monitor);

using Scores = std::map<ScoreKind, Estimate>;

/// As scikit-learn defines it. Precision, recall and average precision are those of the evaluation's positive class.
Estimate estimateScore(ScoreKind kind, const Evaluation& evaluation, const Resampling& resampling);
/// Every kind that suits the task.
Scores estimateScores(const Evaluation& evaluation, const Resampling& resampling);

} // namespace cairn
