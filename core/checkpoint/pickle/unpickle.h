#pragma once

#include "core/checkpoint/file_source.h"
#include "core/checkpoint/pickle/graph.h"

namespace cairn {

/// What turning a graph into values needs from the file around it.
struct PickleContext {
    FileSource& source;
    /// The bytes of the storage with this key. Unset where the format has none.
    std::function<Bytes(const std::string& key)> storage;
    bool bigEndian = false;
    /// Opens a legacy file held in the pickle, which is how `pickle.dump` stores a tensor. Unset inside such a file.
    std::function<Value(const Bytes& file)> loadEmbedded;
    /// Set by a format that has its own way to refer to what lies outside the pickle.
    std::function<Value(const Value& id)> persistent;
};

/// The graph as a tree within the limits. Known calls become tensors and containers, and the rest inert Objects.
Value unpickle(const PickleGraph& graph, const PickleContext& context);

} // namespace cairn
