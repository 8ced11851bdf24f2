#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void flatten(OperationSite& site) {
    site.given().requireDefault("start_dim");
    site.given().requireDefault("end_dim");
    site.set("start_dim", 1);
    site.setOutputRow({isKnown(site.row()) ? elementCount(site.row()) : unknownSize});
}

} // namespace

std::vector<OperationKind> shapeOperations() {
    return {{"Flatten", "start_dim=1, end_dim=-1", "Flatten", Reshape, "flatten.using_ints", flatten},
            {"Identity", "", "Identity", Reshape, "alias", keepsShape}};
}

} // namespace cairn
