#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"

#include <limits>

namespace cairn {

struct Statistics {
    /// Every element, finite or not.
    std::int64_t count = 0;
    std::int64_t nans = 0;
    std::int64_t infinities = 0;
    std::int64_t zeros = 0;
    // Of the finite elements, and NaN if there are none.
    double min = std::numeric_limits<double>::quiet_NaN();
    double max = min;
    double mean = min;
    /// With Bessel's correction, as `torch.std` has it, but 0 for a single element.
    double deviation = min;
};

/// One pass, in constant memory.
Statistics statisticsOf(const Array& array, const Progress& progress = {});

/// The counts in `bins` equal bins from `low` to `high`, both included. Other elements are not counted.
/// If the two are equal, the middle bin takes the elements that equal them.
std::vector<std::int64_t> histogramOf(const Array& array, double low, double high, int bins,
                                      const Progress& progress = {});

} // namespace cairn
