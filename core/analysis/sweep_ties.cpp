#include "core/analysis/sweep_ties.h"

#include "core/analysis/scoring/scores.h"
#include "core/base/lists.h"
#include "core/run/run_data.h"

#include <algorithm>

namespace cairn {
namespace {

/// Scores standings on the validation rows, reading the data once for all that share it.
class Rescorer {
public:
    explicit Rescorer(Monitor monitor) : m_kind(scoreKindOf(monitor)) {}

    /// The mean over its seeds, for each resampling of the rows.
    std::vector<double> replicatesOf(const Standing& standing, const Progress& progress) {
        // The luck of the rows is much the same for each seed.
        constexpr double mostSeeds = 3;
        std::vector<double> sums;
        double seeds = 0;
        for (const TrialResult& trial : standing.trials) {
            if (seeds == mostSeeds || !trial.failure.empty() || trial.summary.best.epoch <= 0)
                continue;
            RunCheckpoint best = loadRunCheckpoint(RunFolder(trial.summary.path).best());
            best.threshold.reset();
            if (!m_data || m_data->fingerprint != best.record.fingerprint) {
                m_data = loadRunData(best.record, {}, progress);
                m_resampling.emplace(m_data->selectionOf(Split::Validation), m_data->targetsOf(Split::Validation));
            }
            const Evaluation found = evaluate(modelOf(best, {}, m_data), Split::Validation, {progress.stop});
            const std::vector<double> replicates = estimateScore(m_kind, found, *m_resampling).replicates;
            sums.resize(replicates.size());
            std::ranges::transform(sums, replicates, sums.begin(), std::plus());
            ++seeds;
        }
        return mapped(sums, [&](double sum) { return sum / seeds; });
    }

    double units() const { return static_cast<double>(m_resampling->units()); }

private:
    ScoreKind m_kind;
    std::shared_ptr<const Dataset> m_data;
    std::optional<Resampling> m_resampling;
};

double varianceOfGap(const std::vector<double>& first, std::vector<double> gaps) {
    std::ranges::transform(gaps, first, gaps.begin(), std::minus());
    const auto count = static_cast<double>(gaps.size());
    const double mean = std::reduce(gaps.begin(), gaps.end()) / count;
    return std::transform_reduce(gaps.begin(), gaps.end(), 0.0, std::plus(),
                                 [&](double gap) { return (gap - mean) * (gap - mean); }) /
           count;
}

/// Welch's test, with the rows as a third source of luck beside each side's seeds.
bool areTied(const Standing& first, const Standing& other, double rowVariance, double units) {
    double variance = 0;
    double doubt = 0;
    const auto add = [&](double part, double degreesOfFreedom) {
        variance += degreesOfFreedom > 0 ? part : 0;
        doubt += degreesOfFreedom > 0 ? part * part / degreesOfFreedom : 0;
    };
    add(rowVariance, units - 1);
    for (const Standing* side : {&first, &other})
        add(side->deviation * side->deviation / static_cast<double>(side->scored),
            static_cast<double>(side->scored - 1));
    const double reach = variance > 0 ? errorsForInterval(variance * variance / doubt) * std::sqrt(variance) : 0;
    return !(std::abs(other.mean - first.mean) > reach);
}

} // namespace

void markTies(Leaderboard& board, const Progress& progress) {
    std::vector<Standing>& standings = board.standings;
    if (!board.whyUnranked.empty() || board.unfinished > 0 || standings.size() < 2 || standings[1].scored == 0)
        return;
    try {
        Rescorer rescorer(board.monitor);
        const std::vector<double> first = rescorer.replicatesOf(standings[0], progress);
        for (std::size_t i = 1; i < standings.size() && standings[i].scored > 0; ++i) {
            progress.update(static_cast<std::int64_t>(i), std::ssize(standings));
            const double variance = varianceOfGap(first, rescorer.replicatesOf(standings[i], {progress.stop}));
            standings[i].isTied = areTied(standings[0], standings[i], variance, rescorer.units());
        }
    } catch (const Error& error) {
        board.caveats.push_back(concat("Cairn cannot say which of these gaps are noise. ", error.what()));
    }
}

std::string describeTies(const Leaderboard& board) {
    const auto tied = std::ranges::count(board.standings, true, &Standing::isTied);
    if (tied == 0 && std::ranges::count(board.standings, false, &Standing::isTied) == 0)
        return {};
    return concat(tied == 0 ? "The first beats every other setting by more than noise."
                            : concat(counted(tied, "other setting"), " cannot be told from the first."),
                  board.standings[0].scored > 1 ? ""
                                                : " With one seed each, that allows for the luck of the rows alone.",
                  " These rows chose the winner, so report its score on the test rows.");
}

} // namespace cairn
