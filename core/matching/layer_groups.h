#pragma once

#include "core/base/array.h"

#include <map>

namespace cairn {

/// The tensors of a state dict that belong to one layer.
struct LayerGroup {
    std::string path;
    /// By the key's last word. BatchNorm's counter is left out, since old files lack it.
    std::map<std::string, Shape> shapes;

    /// Empty if the layer has no such tensor.
    Shape shapeOf(const std::string& name) const { return shapes.contains(name) ? shapes.at(name) : Shape(); }
};

/// In the order of the keys, unless they were sorted as text, as safetensors does: then 10 goes after 2.
std::vector<LayerGroup> groupByLayer(const std::vector<std::pair<std::string, Shape>>& keys);
std::vector<LayerGroup> groupByLayer(const StateDict& state);

/// The orders in which the layers may run: the one given, and the one in which their sizes chain, which a file loses
/// when its keys are sorted, or its layers were defined in another order than they run.
std::vector<std::vector<LayerGroup>> likelyOrders(const std::vector<LayerGroup>& groups);

} // namespace cairn
