#pragma once

#include "core/network/python/reading/built_network.h"

namespace cairn::python {

using Shapes = std::map<std::string, Shape>;

/// How far a network is from a file. Less is better.
struct Misfit {
    std::int64_t keys = 0;
    std::int64_t sizes = 0;

    auto operator<=>(const Misfit&) const = default;
};

struct Trial {
    NetworkCall call;
    /// The rest is empty if this is set.
    std::optional<PythonError> failure;
    std::vector<NetworkArgument> arguments;
    Shapes shapes;
    /// Of the file, under the network's keys.
    const Shapes* wanted = nullptr;
    Misfit misfit{INT64_MAX, 0};
    /// It has just the keys of the file, or of the part under one prefix.
    bool hasAllKeys = false;
    /// The class that was made, and how.
    std::string made;
};

bool fits(const Trial& trial);
std::size_t sharedKeys(const Trial& trial);

/// Builds networks, and holds them against a checkpoint, until it has used up its steps.
class TrialBench {
public:
    /// The source must outlive it.
    TrialBench(const Source& source, const StateDict& tensors);

    bool hasSteps() const { return m_stepsLeft > 0; }
    /// Throws an Error if building runs into the limit on steps.
    Trial build(const NetworkCall& call);

private:
    const Source& m_source;
    /// The checkpoint's shapes, first whole and then under each prefix.
    std::vector<Shapes> m_views;
    std::int64_t m_stepsLeft;
};

} // namespace cairn::python
