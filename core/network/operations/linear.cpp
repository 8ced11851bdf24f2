#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void linear(OperationSite& site) {
    if (site.row().size() > 1)
        site.given().fail("this layer needs flat rows, but gets the shape ", formatOpenShape(site.row()),
                          ". Put Flatten before it.");
    const std::int64_t inputs = site.channels("in_features");
    const Shape weight{site.width("out_features"), inputs};
    site.addWeightAndBias(weight);
    site.setOutputRow({weight[0]});
    site.setMultiplications(sizeOrZero(weight));
}

} // namespace

std::vector<OperationKind> linearOperations() {
    return {{.name = "Linear",
             .signature = "in_features, out_features, bias=True",
             .example = "Linear(?, 64)",
             .family = Projection,
             .function = "linear",
             .describe = linear,
             .sizes = {"out_features", "in_features"}}};
}

} // namespace cairn
