#pragma once

#include "core/network/network.h"

namespace cairn {

/// A container, or an operation of the graph.
struct OutlineRow {
    std::string text;
    Shape output;
    std::vector<Entry> entries;
    /// "the input", "layer 2.1 (ReLU)". Empty where it reads just the operation above.
    std::vector<std::string> sources;
    int depth = 0;
    /// Its place in Network::modules() or, for a function such as a sum, that of the module which calls it.
    int layer = 0;
    /// False for a container, and for a function.
    bool isLayer = false;
    /// False where a branch begins.
    bool readsAbove = true;
};

/// The operations in the order in which they run, each container above its first.
std::vector<OutlineRow> outlineOf(const Network& network);

/// "layer 2.1", "the Add in layer 2"
std::string placeOf(const Operation& operation);

} // namespace cairn
