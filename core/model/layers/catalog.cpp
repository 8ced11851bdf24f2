#include "core/model/layers/catalog.h"

namespace cairn {

const std::vector<LayerKind>& layerCatalog() {
    static const std::vector<LayerKind> catalog = [] {
        std::vector<LayerKind> kinds;
        for (const auto& family : {linearLayers(), activationLayers(), dropoutLayers(), normalisationLayers(),
                                   convolutionLayers(), poolingLayers()})
            kinds.insert(kinds.end(), family.begin(), family.end());
        return kinds;
    }();
    return catalog;
}

} // namespace cairn
