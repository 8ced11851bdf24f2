#pragma once

#include "core/analysis/scoring/baselines.h"

namespace cairn {

/// An evaluation with all that it takes to defend it: intervals, baselines and caveats.
class Assessment {
public:
    /// Scoring the test rows adds a line to the run's test_looks.csv.
    Assessment(const LoadedModel& model, Split split, const Progress& progress = {});

    /// The same with another threshold, which is quick. Empty for the likelier class.
    Assessment at(const std::optional<Threshold>& threshold) const;

    const Evaluation& evaluation() const { return m_evaluation; }
    const Scores& scores() const { return m_scores; }
    /// The constant, and then the linear model, unless the inputs do not suit one.
    const std::vector<Baseline>& baselines() const { return m_baselines; }
    /// Whether it beats each baseline by more than noise.
    std::string verdict() const;
    /// What flatters or limits these scores, apart from the next.
    std::vector<std::string> caveats() const;
    /// Says so if these very rows have chosen the epoch or the threshold, or were fitted on; otherwise empty.
    std::string optimism() const;
    /// What the intervals are.
    std::string method() const;

private:
    /// What no threshold changes.
    struct Fixed;

    void score();

    std::shared_ptr<const Fixed> m_fixed;
    Evaluation m_evaluation;
    Scores m_scores;
    std::vector<Baseline> m_baselines;
};

} // namespace cairn
