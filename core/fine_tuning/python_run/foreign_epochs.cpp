#include "core/fine_tuning/python_run/foreign_epochs.h"

#include "core/fine_tuning/python_run/foreign_history.h"

#include <algorithm>
#include <map>

namespace cairn {
namespace {

const Value* valueAt(const Value& root, std::initializer_list<std::string_view> keys) {
    const Value* found = &root;
    for (const std::string_view key : keys)
        found = found ? found->find(key) : nullptr;
    return found;
}

/// Empty for anything that is no count, such as the -1 that some trainers put in a finished run's file.
std::optional<std::int64_t> countAt(const Value& root, std::initializer_list<std::string_view> keys) {
    const Value* found = valueAt(root, keys);
    const double number = found && found->isNumber() ? found->number() : -1;
    return number >= 0 && number < 1e15 && number == std::floor(number) ? std::optional(found->integer())
                                                                        : std::nullopt;
}

std::string doneText(std::int64_t done) {
    return counted(done, "epoch") + " done";
}

/// Lightning's `epoch` is one less than the count, or the count itself, by the hook that saved it. Its loops are exact.
std::optional<EpochCount> countedByLightning(const Value& root, std::int64_t ownBatches) {
    const Value* batches = valueAt(root, {"loops", "fit_loop", "epoch_loop.batch_progress"});
    const auto begun = countAt(root, {"loops", "fit_loop", "epoch_progress", "current", "started"});
    if (!batches || !begun || *begun == 0)
        return std::nullopt;
    const std::int64_t inLast = countAt(*batches, {"current", "processed"}).value_or(0);
    const std::int64_t inEarlier = countAt(*batches, {"total", "processed"}).value_or(0) - inLast;
    const bool showsLength = *begun > 1 && inEarlier >= *begun - 1;
    const std::int64_t perEpoch = showsLength ? inEarlier / (*begun - 1) : ownBatches;
    const Value* isLast = batches->find("is_last_batch");
    if (isLast ? *isLast == Value(true) || (showsLength && inLast >= perEpoch) : inLast >= perEpoch)
        return EpochCount{*begun, 1, true, doneText(*begun) + ", going by Lightning's loops."};
    const std::string reached =
        showsLength ? concat(static_cast<double>(*begun - 1) +
                                 std::floor(100.0 * static_cast<double>(inLast) / static_cast<double>(perEpoch)) / 100,
                             " epochs done")
                    : concat(doneText(*begun - 1), " and ", counted(inLast, "batch", "batches"));
    return EpochCount{*begun - 1, 1, true,
                      concat(reached, ", going by Lightning's loops. Epoch ", *begun,
                             " begins again from these weights, so the curve will part from the unbroken run's."),
                      true};
}

/// The file names an epoch, which is the count or one less.
EpochCount countedFrom(std::int64_t stored, const Value& root, const EpochClues& clues, const ScriptFacts& facts) {
    std::map<std::int64_t, std::string> shown;
    const auto weigh = [&](const std::string& clue, const auto& allows) {
        if (allows(stored) == allows(stored + 1))
            return false;
        shown.try_emplace(allows(stored) ? stored : stored + 1, clue);
        return true;
    };
    if (facts.firstEpoch) {
        shown = {{stored + 1 - *facts.firstEpoch, "your answer"}};
    } else if (stored == 0) {
        shown = {{clues.steps == 0 ? 0 : 1, clues.steps == 0 ? "its 0 steps" : "its being 0"}};
    } else {
        const auto weighBatches = [&](const std::string& clue, std::int64_t batches) {
            return weigh(clue + " at this batch size",
                         [&](auto done) { return batches % done == 0 && batches / done == clues.batchesPerEpoch; });
        };
        const std::int64_t steps = clues.steps.value_or(0);
        // The script may have had another batch size, but its epochs were all of one length.
        if (const std::string clue = "its " + counted(steps, "step"); !weighBatches(clue, steps))
            weigh(clue, [&](auto done) { return steps % done == 0; });
        weighBatches("its BatchNorm's count", clues.batchesTracked);
        // A script may save before its scheduler's step, or after it.
        weigh("its scheduler",
              [&](auto done) { return clues.schedulerSteps == done || clues.schedulerSteps == done - 1; });
        weigh("the length of its history", [&](auto done) { return hasHistoryOf(root, done); });
    }
    if (shown.size() != 1)
        throw ScriptUnclear(concat("The file says epoch ", stored,
                                   ", and does not show how its script counts. From 0, that is ", doneText(stored + 1),
                                   "; from 1, it is ", stored, '.'),
                            "Pass --first-epoch 0 or --first-epoch 1.",
                            {choiceOf("It counts from 0", facts, &ScriptFacts::firstEpoch, 0),
                             choiceOf("It counts from 1", facts, &ScriptFacts::firstEpoch, 1)});
    const auto& [done, clue] = *shown.begin();
    return {done, done - stored, true,
            concat(doneText(done), ": the script counts from ", stored + 1 - done, ", going by ", clue, '.')};
}

EpochCount countedWithoutEpoch(const EpochClues& clues, const ScriptFacts& facts) {
    if (const std::int64_t steps = clues.steps.value_or(0); steps > 0 && steps % clues.batchesPerEpoch == 0) {
        const std::int64_t done = steps / clues.batchesPerEpoch;
        if (const std::int64_t stepped = clues.schedulerSteps.value_or(done);
            stepped == done || stepped == done - 1 || stepped == steps)
            return {
                done,
                {},
                false,
                concat(doneText(done), ", if its ", counted(steps, "step"), " were of this experiment's batch size.")};
    }
    const std::int64_t stepped = clues.schedulerSteps.value_or(0);
    if (stepped <= 0)
        return {0, {}, false, "The new run counts from 1."};
    throw ScriptUnclear(concat("The file names no epoch. Its scheduler has taken ", counted(stepped, "step"),
                               ", but may step after each batch, or only after the save."),
                        "Pass --epochs-done N, or --epochs-done 0 to count afresh.",
                        {choiceOf(doneText(stepped), facts, &ScriptFacts::epochsDone, stepped),
                         choiceOf(doneText(stepped + 1), facts, &ScriptFacts::epochsDone, stepped + 1),
                         choiceOf("Count afresh", facts, &ScriptFacts::epochsDone, 0)});
}

} // namespace

EpochCount countEpochs(const Value& root, const EpochClues& given, const ScriptFacts& facts) {
    EpochClues clues = given;
    if (!clues.steps)
        clues.steps = countAt(root, {"global_step"});
    if (facts.epochsDone)
        return {*facts.epochsDone, {}, true, doneText(*facts.epochsDone) + ", going by your answer."};
    if (const std::optional<EpochCount> exact = countedByLightning(root, clues.batchesPerEpoch);
        exact && !facts.firstEpoch)
        return *exact;
    const std::optional<std::int64_t> stored = countAt(root, {"epoch"});
    return stored ? countedFrom(*stored, root, clues, facts) : countedWithoutEpoch(clues, facts);
}

} // namespace cairn
