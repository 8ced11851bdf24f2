#include "core/engine/layers/catalog.h"

#include "core/base/lists.h"

namespace cairn {

const std::vector<LayerKind>& layerCatalog() {
    static const std::vector<LayerKind> catalog = [] {
        std::vector<LayerKind> kinds;
        for (const auto& family : {linearLayers(), activationLayers(), dropoutLayers(), normalisationLayers(),
                                   convolutionLayers(), poolingLayers()})
            extend(kinds, family);
        return kinds;
    }();
    return catalog;
}

} // namespace cairn
