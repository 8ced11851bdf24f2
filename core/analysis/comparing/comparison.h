#pragma once

#include "core/analysis/comparing/score_comparison.h"
#include "core/analysis/comparing/weight_diff.h"

namespace cairn {

/// One side of a comparison.
struct ComparedCheckpoint {
    std::string name;
    StateDict weights;
    /// For Cairn's own checkpoints.
    std::optional<Experiment> experiment;
    /// Empty if it cannot be scored, and then `obstacle` says why.
    std::optional<LoadedModel> model;
    std::string obstacle;
    /// As OptionError has it.
    std::string advice;
};

/// Its weights always; its model too, where the file or `options` say what data it is for. It gets the
/// network that suits it, which need not be the experiment's.
ComparedCheckpoint comparedFrom(const WeightFile& file, ModelOptions options, const Progress& progress = {});
ComparedCheckpoint comparedFrom(LoadedModel model);

/// Two checkpoints, compared as far as they can be.
struct Comparison {
    std::string nameA;
    std::string nameB;
    WeightDiff weights;
    std::vector<SettingChange> settings;
    std::optional<ScoreComparison> scores;
    std::string verdict;
    std::vector<std::string> notes;
};

Comparison compare(const ComparedCheckpoint& a, const ComparedCheckpoint& b, const Progress& progress = {});

} // namespace cairn
