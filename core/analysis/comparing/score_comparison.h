#pragma once

#include "core/analysis/scoring/scores.h"

namespace cairn {

/// Two models scored on the same validation rows.
struct ScoreComparison {
    /// Both hold only those rows as their validation data.
    LoadedModel modelA;
    LoadedModel modelB;
    Evaluation a;
    Evaluation b;
    /// B's less A's.
    Estimate lossGap;
    std::string verdict;
    std::vector<std::string> notes;
    /// What limits the scores of either.
    std::vector<std::string> caveats;

    /// The rows whose prediction changed most, first. For classes, only those whose class changed.
    std::vector<std::int64_t> changedRows() const;
    /// Going from A to B. Only a class can be still wrong.
    enum class Outcome { Fixed, Broken, StillWrong };
    Outcome outcomeOf(std::int64_t row) const;
};

/// Throws an Error if the two do not predict the same thing.
ScoreComparison compareScores(LoadedModel a, LoadedModel b, const Progress& progress = {});

/// The validation loss at evenly spaced points on the straight line from A's weights to B's.
/// Empty unless they are the same network on the same inputs.
std::vector<double> lossAlongLine(const ScoreComparison& scores, int points, const Progress& progress = {});

} // namespace cairn
