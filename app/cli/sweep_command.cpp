#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/analysis/sweep_ties.h"
#include "core/base/value_lists.h"
#include "core/experiment/ending.h"
#include "core/platform/process.h"
#include "core/run/storage/run_lock.h"
#include "core/run/sweep/leaderboard.h"
#include "core/run/sweep/queue.h"
#include "core/run/sweep/slurm.h"

#include <algorithm>

namespace cairn::cli {
namespace {

Sweep sweepFor(const Options& options) {
    if (Sweep::isIn(options.first)) {
        if (!options.variations.empty() || !options.overrides.empty() || !options.out.empty() || options.seeds ||
            options.draws)
            throw Error(
                options.first.string(),
                " is a sweep, which goes on as it was planned. Drop --vary, --set, --seeds, --random and --out.");
        return Sweep::open(options.first);
    }
    if (options.out.empty())
        throw Error("Name a folder for the runs, with --out.");
    return Sweep::create(loadExperiment(options.first, options.overrides),
                         {options.variations, options.seeds.value_or(1), options.draws}, options.out);
}

Answer trainOne(const Sweep& sweep, std::int64_t trial, const Progress& progress) {
    if (trial < 0 || trial >= sweep.trials())
        throw Error("The sweep's trials go from 0 to ", sweep.trials() - 1, '.');
    // A requeued task can start before its predecessor has saved and let go.
    while (RunLock::stateOf(RunFolder(sweep.folderOf(trial))) == RunLock::State::Held) {
        progress.check();
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    trainTrials(sweep, {trial}, 1, progress);
    if (std::filesystem::exists(sweep.failureOf(trial)))
        throw Error(trimmed(readFile(sweep.failureOf(trial))));
    return {concat("Trained ", sweep.folderOf(trial).string(), '\n'),
            {{"runs", Value::list({Value::dict({{"run", sweep.folderOf(trial).string()}})})}}};
}

Answer describe(const Leaderboard& board, bool json) {
    Answer answer;
    Rows rows{{concat("best ", monitorName(board.monitor)), "spread", "runs", "best run", "", "settings"}};
    std::vector<Value> runs;
    for (const Standing& standing : board.standings) {
        const auto shown = [&](double value) {
            return std::isnan(value) ? "-" : formatMonitored(value, board.monitor);
        };
        rows.push_back({shown(standing.mean), shown(standing.deviation),
                        concat(standing.scored, '/', standing.trials.size()), standing.bestRun.filename().string(),
                        standing.isTied == true ? "tied with the first" : "", joined(standing.variant, "  ")});
        for (const TrialResult& trial : standing.trials) {
            const RunSummary& run = trial.summary;
            runs.push_back(Value::dict({{"run", run.path.string()},
                                        {"seed", trial.seed},
                                        {"settings", listOf(standing.variant)},
                                        {"state", trial.state},
                                        {"epochs", run.epoch},
                                        {"best_epoch", run.best.epoch > 0 ? Value(run.best.epoch) : Value()},
                                        {concat("best_", monitorName(board.monitor)), run.best.value},
                                        {"error", trial.failure.empty() ? Value() : Value(trial.failure)}}));
            if (!trial.failure.empty())
                answer.notes.push_back(concat("Run ", run.path.filename().string(), ": ", trial.failure));
        }
    }
    std::ranges::sort(runs, {}, [](const Value& run) { return run.at("run").text(); });
    const std::string verdict = board.whyUnranked + describeTies(board);
    answer.text = formatColumns(rows) + (verdict.empty() ? "" : '\n' + verdict + '\n');
    answer.caveats = board.caveats;
    if (json && !verdict.empty())
        answer.notes.push_back(verdict);
    answer.fields = {{"runs", Value::list(runs)},
                     {"ranked", board.whyUnranked.empty()},
                     {"leaderboard", listOf(board.standings, [](const Standing& standing) {
                          return Value::dict({{"settings", listOf(standing.variant)},
                                              {"mean", standing.mean},
                                              {"std", standing.deviation},
                                              {"runs", standing.scored},
                                              {"tied", standing.isTied ? Value(*standing.isTied) : Value()},
                                              {"best_run", standing.bestRun.string()}});
                      })}};
    answer.status = board.failed > 0 ? Answer::Status::Negative : Answer::Status::Success;
    return answer;
}

} // namespace

Answer sweep(const Options& options) {
    const Sweep sweep = sweepFor(options);
    if (options.trial)
        return trainOne(sweep, *options.trial, options.progress);
    if (options.slurm) {
        const std::vector<std::string> jobs = submitToSlurm(sweep, commandLineProgram(), options.sbatchOptions);
        Answer answer = describe(readLeaderboard(sweep), options.json);
        answer.text = concat(jobs.size() > 1 ? "Submitted jobs " : "Submitted job ", listed(jobs, jobs.size()), ": ",
                             counted(sweep.trials(), "run"), " in ", sweep.folder().string(), '\n');
        extend(answer.fields, {{"job", jobs.front()}, {"jobs", listOf(jobs)}});
        return answer;
    }
    ProgressBar bar;
    trainAllTrials(sweep, options.jobs, {options.progress.stop, [&](double done) {
                                             bar.show(done,
                                                      concat(std::llround(done * static_cast<double>(sweep.trials())),
                                                             " of ", counted(sweep.trials(), "run")));
                                         }});
    Leaderboard board = readLeaderboard(sweep);
    markTies(board, options.progress);
    return describe(board, options.json);
}

} // namespace cairn::cli
