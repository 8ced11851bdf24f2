#pragma once

#include "core/base/bounds.h"
#include "core/base/value.h"

namespace cairn {

/// Turns a value into (value - mean) / deviation.
struct Scaling {
    double mean = 0;
    double deviation = 1;

    double apply(double value) const { return (value - mean) / deviation; }
    double undo(double scaled) const { return scaled * deviation + mean; }
    bool operator==(const Scaling&) const = default;
};

/// From the lists "mean" and "std" of a dict.
std::vector<Scaling> scalingsFrom(const Value& stored);

Value toValue(const Bounds& bounds);
Bounds boundsFrom(const Value& stored);

} // namespace cairn
