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

    /// For a stretch of the work. It must not outlive this.
    Progress between(double from, double to) const {
        return {stop, [=, this](double fraction) {
                    if (report)
                        report(from + fraction * (to - from));
                }};
    }

    /// The same for one of `count` equal parts.
    Progress part(std::int64_t index, std::int64_t count) const {
        const auto parts = static_cast<double>(count);
        return between(static_cast<double>(index) / parts, static_cast<double>(index + 1) / parts);
    }
};

} // namespace cairn
