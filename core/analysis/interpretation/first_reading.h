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
    /// False if the network has the file's sizes, and those suit no reading of the data.
    bool takesData = true;
};

/// The width of what is likely to be the last layer, or 0.
std::int64_t outputsOf(const WeightFile& file);

/// `data` is the experiment's, with its classes in their usual order.
FirstReading firstReading(const WeightFile& file, const Experiment& experiment, const Dataset& data,
                          const FileHints& hints, const InterpretOptions& options);

} // namespace cairn
