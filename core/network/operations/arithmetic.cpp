#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void add(OperationSite& site) {
    const Shape other = site.inputs()[1].row();
    if (isKnown(site.row()) && isKnown(other) && site.row() != other)
        site.given().fail(formatShape(site.row()), " and ", formatShape(other), " cannot be added.");
}

} // namespace

std::vector<OperationKind> arithmeticOperations() {
    return {{"Add", "", "", Arithmetic, "add.Tensor", add}};
}

} // namespace cairn
