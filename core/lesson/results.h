#pragma once

#include "core/analysis/loading/load_report.h"
#include "core/run/storage/metrics_file.h"

#include <variant>

namespace cairn {

/// A run that a lesson has trained. It lives in memory only, so its deliberate faults cannot reach a run folder.
struct Trained {
    RunRecord record;
    std::shared_ptr<const Dataset> data;
    History history;
    RunState best;
    RunState latest;
    /// The same training from further seeds.
    std::vector<History> repeats;
    /// The weights after each epoch of `history`, for a lesson that draws the decision surface.
    std::vector<StateDict> epochs;
};

/// Cells to show as they are. The first row is the heading.
using TextTable = std::vector<std::vector<std::string>>;

/// What an action gives the class to look at.
struct ActionResult {
    std::string name;
    std::string label;
    std::variant<Trained, Network, LoadReport, Checkpoint, TextTable> view;
};

} // namespace cairn
