#pragma once

#include <algorithm>
#include <limits>

namespace cairn {

/// A closed stretch of the number line. The default is all of it.
struct Bounds {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    double width() const { return most - least; }
    bool holds(double value) const { return value >= least && value <= most; }
    bool holds(const Bounds& inner) const { return holds(inner.least) && holds(inner.most); }
    Bounds widened(double margin) const { return {least - margin, most + margin}; }
    double clamped(double value) const { return std::clamp(value, least, most); }
    bool operator==(const Bounds&) const = default;
};

} // namespace cairn
