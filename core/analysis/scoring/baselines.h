#pragma once

#include "core/analysis/scoring/scores.h"

namespace cairn {

/// What a far simpler predictor scores on the same rows.
struct Baseline {
    /// "constant" or "linear"
    std::string name;
    /// "always 'ok', the commonest class of the fit rows"
    std::string description;
    Scores scores;
};

/// For each score, the constant from the fit rows that suits it.
Baseline constantBaseline(const LoadedModel& model, Split split, const Resampling& resampling);

/// A linear model of the same inputs. It is kept as an evaluation, which another threshold can be applied to.
struct LinearBaseline {
    std::string description;
    Evaluation evaluation;
};

LinearBaseline fitLinearBaseline(const LoadedModel& model, Split split, const Progress& progress);

} // namespace cairn
