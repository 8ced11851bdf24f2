#pragma once

#include "core/run/library/summary.h"
#include "core/run/storage/stored_run.h"
#include "widgets/plots/chart.h"

namespace cairn {

/// A run's metrics as traces, which plots share and which grow in place.
struct RunCurves {
    using Shared = std::shared_ptr<Trace>;

    Shared fitLoss = std::make_shared<Trace>();
    Shared validationLoss = std::make_shared<Trace>();
    Shared fitAccuracy = std::make_shared<Trace>();
    Shared validationAccuracy = std::make_shared<Trace>();
    Shared validationAuc = std::make_shared<Trace>();
    Shared rate = std::make_shared<Trace>();

    static RunCurves of(const History& history);
    void append(const History& epochs);
    const Shared& monitored(Monitor monitor) const {
        return monitor == Monitor::Loss ? validationLoss : monitor == Monitor::Auc ? validationAuc : validationAccuracy;
    }
};

/// NaN where the trace has no such epoch.
double valueAt(const Trace& trace, std::int64_t epoch);

/// All that the Train page shows of one run.
struct RunView {
    Path path;
    Experiment experiment;
    Origin origin;
    RunCurves curves;
    /// Of the run that this one branched from.
    std::optional<RunCurves> parent;
    /// Of the latest checkpoint.
    std::int64_t epoch = 0;
    Best best;
    std::vector<RateChange> rateChanges;
    RunSummary::State state = RunSummary::State::Stopped;
    std::vector<std::string> notes;
    /// For a trial of a sweep, the values that it was given.
    std::vector<std::string> variant;
    /// Empty for a run of format 1, until its data has been read.
    std::optional<ScoreContext> context;
    /// On the validation rows of a regression, in the target's units.
    double latestMae = notMeasured;
    double targetScale = 1;

    /// What limits its scores. While it trains, its accuracy is not yet held against it.
    std::vector<std::string> caveats() const;
    bool hasClasses() const { return !curves.validationAccuracy->x.empty(); }
};

RunView viewOf(const Path& path, const RunRecord& record, const RunState& latest, const History& history);
RunView readRunView(const Path& folder);

} // namespace cairn
