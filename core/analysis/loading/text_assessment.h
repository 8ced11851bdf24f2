#pragma once

#include "core/analysis/loading/load_report.h"
#include "core/experiment/source_call.h"

namespace cairn {

/// A load without scores, as an editor of the network shows it. Places are in the text that was given.
struct TextAssessment {
    /// Empty if there is a fault.
    std::optional<LoadReport> report;
    NetworkFault fault;
    /// These two are only for source: its networks, and the line that made each of the report's keys that it has.
    std::vector<std::string> choices;
    std::vector<int> lines;
};

/// `data` may be null. It is not scored on.
TextAssessment assessText(const WeightFile& file, const std::string& text, const Preprocessing* data);

/// What can be frozen: the network's layers with tensors, and any tensor that is in none.
std::vector<std::string> layersIn(const MatchReport& keys);

} // namespace cairn
