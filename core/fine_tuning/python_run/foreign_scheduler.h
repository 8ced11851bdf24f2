#pragma once

#include "core/base/value.h"
#include "core/fine_tuning/python_run/script_facts.h"
#include "core/train/metrics.h"

namespace cairn {

/// The state dicts of schedulers in a checkpoint, wherever scripts and Lightning put them.
std::vector<Value> findSchedulerStates(const Value& root);

/// How often it has stepped; empty if it does not say.
std::optional<std::int64_t> schedulerSteps(const Value& state);

/// Where the rest of the run stands.
struct ScheduleSite {
    std::int64_t epochsDone = 0;
    double initialRate = 0;
    /// Empty if the file has no optimizer that Cairn could take it from.
    std::optional<double> rate;
    /// What the file's weights score, and on how many rows.
    Score validation;
    std::int64_t validationRows = 0;
    /// The validation scores that the file records.
    std::vector<Score> earlier;
    /// The experiment's own scheduler.
    std::string given;
};

/// A schedule that is ready for the next epoch.
struct TakenSchedule {
    std::string text;
    Value state;
    double rate = 0;
    std::string account;
};

/// Throws an Error that says why, if Cairn cannot go on as it would have; or ScriptUnclear.
TakenSchedule takeSchedule(const Value& state, const ScheduleSite& site, const ScriptFacts& facts);

} // namespace cairn
