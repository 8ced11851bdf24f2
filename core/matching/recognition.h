#pragma once

#include "core/matching/layer_groups.h"
#include "core/network/module.h"

namespace cairn {

/// The layer of the catalogue that has most of the group's tensors and no others, with their sizes in its arguments.
/// `onImages` decides between layers that have the same. Throws an Error if there is none.
Module layerWith(const LayerGroup& group, bool onImages);

} // namespace cairn
