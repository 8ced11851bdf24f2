#pragma once

#include "core/analysis/contest.h"
#include "core/analysis/weight_diff.h"

namespace cairn {

/// One side of a comparison.
struct Contender {
    std::string name;
    StateDict weights;
    /// For Cairn's own checkpoints.
    std::optional<Experiment> experiment;
    /// Empty if it cannot be scored, and then `obstacle` says why.
    std::optional<Model> model;
    std::string obstacle;
    /// As OptionError has it.
    std::string advice;
};

/// Its weights always; its model too, where the file or `options` say what data it is for. It gets the
/// network that suits it, which need not be the experiment's.
Contender contenderFrom(const WeightFile& file, ModelOptions options, const Progress& progress = {});
Contender contenderFrom(Model model);

/// Two checkpoints, compared as far as they can be.
struct Comparison {
    std::string nameA;
    std::string nameB;
    WeightDiff weights;
    std::vector<SettingChange> settings;
    std::optional<Contest> contest;
    std::string verdict;
    std::vector<std::string> notes;
};

Comparison compare(const Contender& a, const Contender& b, const Progress& progress = {});

} // namespace cairn
