#include "core/run/sweep/leaderboard.h"

#include "core/checkpoint/statistics.h"

#include <algorithm>

namespace cairn {
namespace {

using State = RunSummary::State;

TrialResult resultOf(const Sweep& sweep, std::int64_t trial) {
    TrialResult result{{sweep.folderOf(trial)}, sweep.experimentOf(trial).seed, "waiting"};
    if (RunFolder(result.summary.path).holdsRun()) {
        result.summary = summariseRun(result.summary.path);
        result.state = stateName(result.summary.state);
        result.failure = result.summary.problem;
    }
    if (std::filesystem::exists(sweep.failureOf(trial))) {
        result.failure = trimmed(readFile(sweep.failureOf(trial)));
        result.state = result.summary.state == State::Diverged ? result.state : "failed";
    }
    return result;
}

std::string caveatOf(const Sweep& sweep) {
    const Experiment first = sweep.experimentOf(0);
    const auto changesMeasure = [&](const SettingChange& change) {
        return change.key == "data.target" || change.key == "data.source" || change.key == "data.validation" ||
               change.key == "data.task" ||
               (first.monitor == Monitor::Loss && (change.key == "train.loss" || change.key == "data.scale"));
    };
    for (std::int64_t trial = 0; trial < sweep.trials(); trial += sweep.seeds())
        for (const SettingChange& change : differences(first, sweep.experimentOf(trial)))
            if (changesMeasure(change))
                return concat("These runs differ in ", change.key,
                              ", so their scores do not measure the same thing. Compare their checkpoints instead.");
    return {};
}

} // namespace

Leaderboard readLeaderboard(const Sweep& sweep, const Progress& progress) {
    Leaderboard board{.monitor = sweep.experimentOf(0).monitor, .caveat = caveatOf(sweep)};
    const double sign = board.monitor == Monitor::Loss ? 1 : -1;
    std::int64_t trial = 0;
    for (const Variant& variant : sweep.variants()) {
        Standing standing{variant};
        std::vector<double> scores;
        for (std::int64_t seed = 0; seed < sweep.seeds(); ++seed) {
            progress.check();
            const TrialResult& result = standing.trials.emplace_back(resultOf(sweep, trial++));
            const RunSummary& run = result.summary;
            if (!result.failure.empty()) {
                ++board.failed;
            } else if (run.state != State::Finished && run.state != State::EarlyStopped) {
                ++board.unfinished;
            } else if (run.best.epoch > 0) {
                if (std::ranges::all_of(scores, [&](double score) { return sign * run.best.value < sign * score; }))
                    standing.bestRun = run.path;
                scores.push_back(run.best.value);
            }
        }
        if (!scores.empty()) {
            const Statistics statistics = statisticsOf(Array(DType::Float64, {std::ssize(scores)}, Bytes::own(scores)));
            standing.scored = statistics.count;
            standing.mean = statistics.mean;
            standing.deviation = scores.size() > 1 ? statistics.deviation : notMeasured;
        }
        board.standings.push_back(std::move(standing));
    }
    std::ranges::stable_sort(board.standings, {}, [&](const Standing& standing) {
        return standing.scored > 0 ? sign * standing.mean : INFINITY;
    });
    return board;
}

} // namespace cairn
