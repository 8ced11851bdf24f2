#pragma once

#include "core/base/value.h"
#include "core/fine_tuning/python_run/script_facts.h"

namespace cairn {

struct EpochClues {
    /// The steps that the optimizer has taken, and that a scheduler has, where the file has those counts.
    std::optional<std::int64_t> steps;
    std::optional<std::int64_t> schedulerSteps;
    /// Of the experiment. The script's may differ.
    std::int64_t batchesPerEpoch = 1;
    /// What a BatchNorm has counted, which takes in any training before this run.
    std::int64_t batchesTracked = 0;
};

struct EpochCount {
    /// Whole epochs.
    std::int64_t done = 0;
    /// What turns an epoch that the script names into one counted from 1; empty if that is not known.
    std::optional<std::int64_t> offset;
    bool isInFile = true;
    /// Sentences on how it was settled.
    std::string account;
    bool isMidEpoch = false;
};

/// How far the script had come. Throws ScriptUnclear unless all the clues that there are leave just one count.
EpochCount countEpochs(const Value& root, const EpochClues& clues, const ScriptFacts& facts);

} // namespace cairn
