#include "core/run/sweep/leaderboard.h"

#include "core/base/lists.h"
#include "core/checkpoint/statistics.h"
#include "core/network/python/reading/source.h"
#include "core/run/run_data.h"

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

std::string unlikeSettings(const Sweep& sweep) {
    const Experiment first = sweep.experimentOf(0);
    const auto changesMeasure = [&](const std::string& key) {
        return key == "data.target" || key == "data.source" || key == "data.validation" || key == "data.task" ||
               key == "data.copies" || key.starts_with("data.split") ||
               (first.monitor == Monitor::Loss && (key == "train.loss" || key.starts_with("data.scale")));
    };
    for (std::int64_t trial = 0; trial < sweep.trials(); trial += sweep.seeds())
        for (const SettingChange& change : differences(first, sweep.experimentOf(trial)))
            if (changesMeasure(change.key))
                return concat("Not ranked: these runs differ in ", change.key,
                              ", so their scores do not measure the same thing. Compare their checkpoints instead.");
    return {};
}

/// Each run is set against the first that was meant to have its split. In format 1, each seed had its own.
std::string unlikeData(const Leaderboard& board) {
    std::map<std::int64_t, const RunSummary*> firstBySplit;
    std::map<std::pair<std::string, std::string>, const RunSummary*> firstBySettings;
    for (const Standing& standing : board.standings) {
        for (const TrialResult& trial : standing.trials) {
            const RunSummary& run = trial.summary;
            if (!run.isRun())
                continue;
            const auto unlike = [&](const RunSummary& other, std::string_view how) {
                return concat("Not ranked: the runs ", other.path.filename().string(), " and ",
                              run.path.filename().string(), how);
            };
            const Bounds reach = dataToLoad(run.experiment).reach;
            // Source settles its reach only as its run starts.
            const std::string& network = run.experiment.network;
            const std::pair settings(formatExperiment({.data = run.experiment.data}, {}),
                                     python::isPythonSource(network) ? network : concat(reach.least, ' ', reach.most));
            if (const RunSummary* twin = firstBySettings.emplace(settings, &run).first->second;
                twin->fingerprint != run.fingerprint)
                return unlike(*twin, " read different data, which changed between them. Start the sweep again.");
            const RunSummary& first =
                *firstBySplit.emplace(run.experiment.data.splitSeed.value_or(0), &run).first->second;
            if (!first.validationFingerprint.empty() && !run.validationFingerprint.empty() &&
                first.validationFingerprint != run.validationFingerprint)
                return unlike(first, " were validated on different rows.");
            if (board.monitor == Monitor::Loss && first.targetScale != run.targetScale)
                return unlike(first, " scale the target differently, so their losses have different units.");
        }
    }
    return {};
}

} // namespace

Leaderboard readLeaderboard(const Sweep& sweep, const Progress& progress) {
    Leaderboard board{.monitor = sweep.experimentOf(0).monitor};
    const double sign = board.monitor == Monitor::Loss ? 1 : -1;
    std::int64_t trial = 0;
    for (const Variant& variant : sweep.variants()) {
        Standing standing{variant};
        std::vector<double> scores;
        for (std::int64_t seed = 0; seed < sweep.seeds(); ++seed) {
            progress.check();
            const TrialResult& result = standing.trials.emplace_back(resultOf(sweep, trial++));
            const RunSummary& run = result.summary;
            addNew(board.caveats, run.caveats);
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
    board.whyUnranked = unlikeSettings(sweep);
    if (board.whyUnranked.empty())
        board.whyUnranked = unlikeData(board);
    if (!board.whyUnranked.empty())
        return board;
    std::ranges::stable_sort(board.standings, {}, [&](const Standing& standing) {
        return standing.scored > 0 ? sign * standing.mean : INFINITY;
    });
    return board;
}

} // namespace cairn
