#include "core/fine_tuning/python_run/foreign_scheduler.h"

#include "core/base/lists.h"
#include "core/checkpoint/tree.h"
#include "core/experiment/ending.h"
#include "core/fine_tuning/python_run/foreign_history.h"
#include "core/fine_tuning/python_run/foreign_optimizer.h"
#include "core/train/scheduler.h"

#include <algorithm>

namespace cairn {
namespace {

void requireSameEntries(const Value& state, const Value& ours) {
    std::vector<std::string> known = mapped(ours.entries(), [](const auto& entry) { return entry.first.text(); });
    known.emplace_back("verbose");
    requireOnly(state, known);
    for (const std::string_view key : {"base_lrs", "min_lrs"})
        if (const Value* rates = state.find(key);
            rates && std::ranges::adjacent_find(rates->items(), std::not_equal_to()) != rates->items().end())
            throw Error("Its parameter groups differ in ", key, ", and Cairn trains every parameter alike.");
}

/// Runs the schedule from its start. That shows up a subclass with a formula of its own, and a warm-up beside it.
double replayedRate(const std::string& text, const Value& state, const ScheduleSite& site) {
    const std::unique_ptr<Scheduler> scheduler = makeScheduler(text, site.initialRate);
    const double base = state.at("base_lrs").items().at(0).number();
    if (!areClose(base, site.initialRate))
        throw Error("It began at the rate ", base, ", and this run's optimizer at ", site.initialRate, '.');
    double rate = site.initialRate;
    for (std::int64_t step = state.at("last_epoch").integer(); step > 0; --step)
        rate = scheduler->step(rate, {});
    const Value* last = state.find("_last_lr");
    const double stored = site.rate ? *site.rate : last && !last->items().empty() ? last->items()[0].number() : rate;
    if (!areClose(stored, rate) && !(std::abs(stored - rate) < 1e-12 * base))
        throw Error(text, " would be at the rate ", rate, " by now, and the file is at ", stored,
                    ", so something else set the rate.");
    return stored;
}

struct PlateauScore {
    /// The script's numbers are Cairn's times this.
    double unit = 1;
    std::string clue;
};

/// Makes sure that the script's plateau schedule follows the same score as Cairn's would.
PlateauScore plateauScore(const Value& state, const ScheduleSite& site, const ScriptFacts& facts, bool isBehind) {
    const bool isRising = state.at("mode").text() == "max";
    const Monitor monitor = isRising ? Monitor::Accuracy : Monitor::Loss;
    const std::string ours(monitorName(monitor));
    const std::string inWords = isRising ? "validation accuracy" : "mean validation loss";
    const double best = state.at("best").number();
    const double now = monitored(site.validation, monitor);
    const auto rows = static_cast<double>(site.validationRows);
    if (std::isnan(now) || (isRising && best < 0 && std::isfinite(best)) ||
        (!facts.plateau.empty() && facts.plateau != ours))
        throw Error("It follows something other than the ", inWords, ", which is all that Cairn's can follow in mode '",
                    state.at("mode").text(), "'.");

    // Percent, or a sum over the rows.
    for (const double unit : isRising ? std::vector{1.0, 100.0, rows} : std::vector{1.0, rows}) {
        const auto isBest = [&](const Score& score) { return areClose(best / unit, monitored(score, monitor)); };
        if (isBest(site.validation) || std::ranges::any_of(site.earlier, isBest))
            return {unit, "its best, which is that score"};
    }
    const double unit = isRising && best > 1 ? (best > 100 ? rows : 100) : 1;
    if (!facts.plateau.empty())
        return {unit, "your answer"};
    // An F1 or an AUC is hardly ever a whole number of rows.
    const double rowsRight = best / unit * rows;
    if (isRising && std::abs(rowsRight - std::round(rowsRight)) < 0.002 && std::abs(best / unit - now) <= 0.05)
        return {unit, "its best, which is a whole number of the validation rows and near their accuracy"};
    // With no bad epoch its best should have been these weights' own score, whatever the experiment says.
    const bool mayBeEarlier = isBehind || state.at("num_bad_epochs").integer() > 0;
    if (site.given.starts_with("ReduceLROnPlateau") && makeScheduler(site.given, 1)->needsAccuracy() == isRising &&
        (!std::isfinite(best) || (mayBeEarlier && areClose(best / unit, now, 0.25))))
        return {unit, "the experiment's scheduler"};
    throw ScriptUnclear(concat("The file's ReduceLROnPlateau does not say what it follows. Its best is ",
                               formatScore(best), ", and the ", inWords, " of these weights is ",
                               formatMonitored(now, monitor), '.'),
                        concat("Pass --plateau-follows ", ours, ", or --plateau-follows other to go on without it."),
                        {choiceOf("It follows the " + inWords, facts, &ScriptFacts::plateau, ours),
                         choiceOf("Something else", facts, &ScriptFacts::plateau, "other")});
}

Value inUnitsOf(double unit, const Value& plateau) {
    Dict state{.entries = plateau.entries()};
    for (auto& [key, value] : state.entries)
        if (key.text() == "best" || (key.text() == "threshold" && plateau.at("threshold_mode").text() == "abs"))
            value = value.number() / unit;
    return state;
}

} // namespace

std::vector<Value> findSchedulerStates(const Value& root) {
    std::vector<Value> found;
    std::vector<Value> onlyNamedSo;
    for (const auto& [key, value] : childrenOf(root)) {
        for (const Value& item : value.getIf<Sequence>() ? value.items() : std::vector{value}) {
            if (item.find("base_lrs") || item.find("_last_lr") || item.find("num_bad_epochs"))
                found.push_back(item);
            else if (mentions(key, {"sched"}) && (item.getIf<Dict>() || item.getIf<Object>()))
                onlyNamedSo.push_back(item);
        }
    }
    return found.empty() ? onlyNamedSo : found;
}

std::optional<std::int64_t> schedulerSteps(const Value& state) {
    const Value* steps = state.find("last_epoch");
    return steps && steps->getIf<std::int64_t>() && steps->integer() >= 0 && steps->number() < 1e15
               ? std::optional(steps->integer())
               : std::nullopt;
}

TakenSchedule takeSchedule(const Value& state, const ScheduleSite& site, const ScriptFacts& facts) {
    const std::optional<std::string> text = schedulerTextOf(state);
    if (!text)
        throw Error("It is of a kind that Cairn does not have.");
    const std::unique_ptr<Scheduler> blank = makeScheduler(*text, site.initialRate);
    requireSameEntries(state, blank->stateDict(site.initialRate));
    const std::int64_t steps = state.at("last_epoch").integer();
    const bool isBehind = steps == site.epochsDone - 1;
    if (!isBehind && steps != site.epochsDone)
        throw Error("It has taken ", counted(steps, "step"), " in ", counted(site.epochsDone, "epoch"),
                    ", and Cairn's take one an epoch.");

    TakenSchedule taken{*text, state};
    if (blank->initialRate()) {
        taken.rate = replayedRate(*text, state, site);
    } else {
        if (!site.rate)
            throw Error("The rate that it had come to is its optimizer's, which was not restored.");
        // Those of old versions, which have no _last_lr, counted from -1.
        if (isBehind && !state.find("_last_lr") && std::isfinite(state.at("best").number()))
            throw Error("It does not show whether it has seen the last epoch.");
        const auto [unit, clue] = plateauScore(state, site, facts, isBehind);
        taken.state = inUnitsOf(unit, state);
        taken.text = schedulerTextOf(taken.state).value_or(*text);
        taken.rate = *site.rate;
        taken.account = concat(", following ", monitorName(blank->needsAccuracy() ? Monitor::Accuracy : Monitor::Loss),
                               unit == 1 ? "" : concat(" times ", unit), ", going by ", clue);
    }
    const std::unique_ptr<Scheduler> scheduler = makeScheduler(taken.text, site.initialRate);
    scheduler->load(taken.state);
    if (isBehind) {
        taken.rate = scheduler->step(taken.rate, site.validation);
        taken.account += ". It was saved before its step, which Cairn took";
    }
    taken.state = scheduler->stateDict(taken.rate);
    taken.account = concat(taken.text, taken.account, '.');
    return taken;
}

} // namespace cairn
