#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"

namespace cairn {
namespace {

/// Without the dimensions that `dim` names.
Shape reduced(OperationSite& site) {
    const Shape& shape = site.input().shape;
    const std::int64_t rank = std::ssize(shape);
    const Shape axes = sizesOf(site, "dim", -rank);
    Shape left;
    for (std::int64_t axis = 0; axis < rank; ++axis)
        if (std::ranges::none_of(axes, [&](std::int64_t given) { return given == axis || given == axis - rank; }))
            left.push_back(shape[axis]);
        else if (site.given().flag("keepdim"))
            left.push_back(1);
    if (std::ranges::any_of(axes, [&](std::int64_t given) { return given >= rank; }))
        site.given().fail("a tensor of shape ", formatShape(shape), " has no such dimension.");
    return left;
}

DType summed(const OperationSite& site) {
    return isFloating(site.input().dtype) ? site.input().dtype : DType::Int64;
}

void reduce(OperationSite& site) {
    site.setOutput(reduced(site), site.input().dtype);
}

void sum(OperationSite& site) {
    site.setOutput(reduced(site), summed(site));
}

void withPlaces(OperationSite& site, const Shape& shape) {
    site.setOutputs({{shape, site.input().dtype}, {shape, DType::Int64}});
}

void extreme(OperationSite& site) {
    withPlaces(site, reduced(site));
}

void topK(OperationSite& site) {
    Shape shape = site.input().shape;
    std::int64_t& length = shape[axisOf(site)];
    if (std::exchange(length, site.given().integer("k", 0)) < length)
        site.given().fail("k is more than there are.");
    withPlaces(site, shape);
}

void sort(OperationSite& site) {
    axisOf(site);
    withPlaces(site, site.input().shape);
}

void accumulate(OperationSite& site) {
    axisOf(site);
    site.setOutput(site.input().shape, summed(site));
}

} // namespace

std::vector<OperationKind> reducingFunctions() {
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"sum.dim_IntList", "prod.dim_int"}, "dim, keepdim", sum);
    addFunctions(kinds, {"mean.dim", "amax", "amin", "logsumexp", "any.dims", "all.dims"}, "dim, keepdim", reduce);
    addFunctions(kinds, {"var.correction", "std.correction"}, "dim, keepdim, correction", reduce);
    addFunctions(kinds, {"linalg_vector_norm"}, "dim, keepdim, ord", reduce);
    addFunctions(kinds, {"max.dim", "min.dim", "median.dim"}, "dim, keepdim", extreme);
    addFunctions(kinds, {"topk"}, "k, dim, largest, sorted", topK);
    addFunctions(kinds, {"sort.stable"}, "stable, dim, descending", sort);
    addFunctions(kinds, {"cumsum", "cumprod"}, "dim", accumulate);
    return kinds;
}

} // namespace cairn
