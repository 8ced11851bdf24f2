#pragma once

#include "core/train/metrics.h"

#include <string>

namespace cairn {

/// One number of a training log, or the news that the script went back to a checkpoint.
struct LogEntry {
    enum class Kind {
        /// It replaces what its series has from this step on, as in TensorBoard.
        Scalar,
        /// It joins what its series has at this step, and replaces what it has after.
        AnotherScalar,
        /// Every series loses what it has from this step on.
        Restart
    };

    std::string tag;
    double step = 0;
    double value = 0;
    /// Since 1970, or NaN where the log has no clock.
    double seconds = notMeasured;
    Kind kind = Kind::Scalar;
};

} // namespace cairn
