#pragma once

#include "core/experiment/experiment.h"
#include "core/run/library/label.h"

namespace cairn {

/// What a list shows of one folder.
struct RunSummary {
    enum class State { Training, Finished, EarlyStopped, Stopped, Interrupted, Diverged, Damaged, Sweep, ForeignLog };

    Path path;
    State state = State::Damaged;
    /// Why it is damaged.
    std::string problem;
    Experiment experiment;
    std::int64_t epoch = 0;
    Best best;
    /// These three are the record's.
    std::string fingerprint;
    std::string validationFingerprint;
    double targetScale = 1;
    /// What limits the best score.
    std::vector<std::string> caveats;
    /// The run that it branched from, or the sweep that it belongs to.
    Path parent;
    /// A few dozen values of the monitored score, from first to last.
    std::vector<float> curve;
    Label label;
    std::filesystem::file_time_type changed;

    bool isRun() const { return state < State::Damaged; }
};

std::string_view stateName(RunSummary::State state);
/// Costs the same for a run of any length. Never throws: a run that cannot be read is Damaged.
RunSummary summariseRun(const Path& folder);

} // namespace cairn
