#pragma once

#include "core/base/error.h"

#include <functional>
#include <stop_token>

namespace cairn {

/// How long work says where it is, and learns that it is no longer wanted. The default does neither.
struct Progress {
    std::stop_token stop;
    std::function<void(double fraction)> report;

    /// Throws Cancelled once a stop has been asked for.
    void check() const {
        if (stop.stop_requested())
            throw Cancelled();
    }

    void update(std::int64_t done, std::int64_t total) const {
        check();
        if (report && total > 0)
            report(static_cast<double>(done) / static_cast<double>(total));
    }
};

} // namespace cairn
