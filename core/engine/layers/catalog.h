#pragma once

#include "core/network/layer.h"

namespace cairn {

// Each file beside this one lists the layers that it defines.
std::vector<LayerKind> linearLayers();
std::vector<LayerKind> activationLayers();
std::vector<LayerKind> dropoutLayers();
std::vector<LayerKind> normalisationLayers();
std::vector<LayerKind> convolutionLayers();
std::vector<LayerKind> poolingLayers();

/// Every layer that holds no other layers.
const std::vector<LayerKind>& layerCatalog();

} // namespace cairn
