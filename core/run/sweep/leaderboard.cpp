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

} // namespace

Leaderboard readLeaderboard(const Sweep& sweep, const Progress& progress) {
    Leaderboard board{sweep.experimentOf(0).monitor};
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
