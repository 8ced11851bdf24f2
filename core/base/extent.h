#pragma once

#include "core/base/bounds.h"

#include <cmath>

namespace cairn {

/// The bounds of the numbers that it has taken. It starts empty.
struct Extent : Bounds {
    Extent() : Bounds{HUGE_VAL, -HUGE_VAL} {}

    /// Passes over NaN.
    void take(double value) {
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    void take(const Extent& other) {
        least = std::min(least, other.least);
        most = std::max(most, other.most);
    }
    bool empty() const { return least > most; }
};

} // namespace cairn
