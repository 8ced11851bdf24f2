#pragma once

#include "core/analysis/interpretation/interpretation.h"
#include "core/analysis/interpretation/reading.h"

namespace cairn {

/// How a file from elsewhere reads before anything is measured.
struct FirstReading {
    /// What the user and the file say, and otherwise the plainest reading under which the most keys fit.
    Reading reading;
    /// What is not Cairn's to choose.
    ByAspect<bool> isGiven{};
    LoadOptions load;
};

/// `data` is the experiment's, with its classes in their usual order.
FirstReading firstReading(const WeightFile& file, const Experiment& experiment, const Dataset& data,
                          const FileHints& hints, const InterpretOptions& options);

} // namespace cairn
