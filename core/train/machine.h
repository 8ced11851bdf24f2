#pragma once

#include <string>

namespace cairn {

/// What decides the last bits of a result, besides the run's own record.
struct Machine {
    int engine = 0;
    std::string libtorch;
    std::string libraries;
    std::string processor;
    std::string instructions;
    /// Empty for a run on the processor.
    std::string gpu;

    bool operator==(const Machine&) const = default;
};

} // namespace cairn
