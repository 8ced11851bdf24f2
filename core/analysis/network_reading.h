#pragma once

#include "core/experiment/source_call.h"
#include "core/network/module_outline.h"
#include "core/train/objective.h"

namespace cairn {

struct Preprocessing;

/// All that an editor shows of a network's text.
struct NetworkReading {
    std::string text;
    /// Source that does not take the data has a fault, and yet is here, on inputs that are a guess.
    std::optional<Network> network;
    /// Set if the network takes the data.
    std::optional<Loss> loss;
    NetworkFault fault;
    /// These two are only for source.
    std::shared_ptr<const ModuleOutline> outline;
    std::vector<std::string> choices;
};

/// `data` may be null. A chain takes no time, and source up to seconds.
NetworkReading readNetwork(const std::string& text, const std::string& loss, const Preprocessing* data);

} // namespace cairn
