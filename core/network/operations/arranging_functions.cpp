#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

/// An image that is still one keeps its layout.
void setShape(OperationSite& site, const Shape& shape, bool keepsLayout = false) {
    site.setOutput(shape, site.input().dtype, keepsLayout ? site.input().layout : MemoryLayout::RowMajor);
}

void reshape(OperationSite& site) {
    Shape shape = sizesOf(site, "shape", -1);
    const std::int64_t count = elementCount(site.input().shape);
    if (const auto open = std::ranges::find(shape, -1); std::ranges::count(shape, -1) == 1) {
        *open = 1;
        *open = count / std::max<std::int64_t>(1, elementCount(shape));
    }
    if (std::ranges::count(shape, -1) > 0 || elementCount(shape) != count)
        site.given().fail("a tensor of shape ", formatShape(site.input().shape), " cannot be given that shape.");
    site.given().set("shape", listOf(shape));
    setShape(site, shape, shape == site.input().shape);
}

void permute(OperationSite& site) {
    const Shape& shape = site.input().shape;
    const Shape order = sizesOf(site, "dims");
    if (!std::ranges::is_permutation(order, rowsInOrder(std::ssize(shape))))
        site.given().fail("this is no order of the dimensions of the shape ", formatShape(shape), '.');
    setShape(site, mapped(order, [&](std::int64_t axis) { return shape[axis]; }));
}

void expand(OperationSite& site) {
    const Shape shape = sizesOf(site, "size");
    if (broadcast(site, shape, site.input().shape) != shape)
        site.given().fail("a tensor of shape ", formatShape(site.input().shape), " cannot be expanded to that.");
    setShape(site, shape);
}

/// Its start and end must lie inside the tensor.
void slice(OperationSite& site) {
    Shape shape = site.input().shape;
    const Arguments& given = site.given();
    std::int64_t& length = shape[axisOf(site)];
    const std::int64_t end = given.integer("end", given.integer("start", 0));
    if (end > length)
        given.fail("it reaches past the end of the shape ", formatShape(shape), '.');
    length = (end - given.integer("start", 0) + given.integer("step") - 1) / given.integer("step");
    setShape(site, shape, true);
}

void select(OperationSite& site) {
    Shape shape = site.input().shape;
    const auto axis = shape.begin() + static_cast<std::ptrdiff_t>(axisOf(site));
    if (const std::int64_t index = site.given().integer("index", -1'000'000'000); index < -*axis || index >= *axis)
        site.given().fail("that index lies outside the shape ", formatShape(shape), '.');
    shape.erase(axis);
    setShape(site, shape);
}

void unfold(OperationSite& site) {
    Shape shape = site.input().shape;
    const std::int64_t size = site.given().integer("size");
    std::int64_t& length = shape[axisOf(site, "dimension")];
    if (size > length)
        site.given().fail("the window is longer than the shape ", formatShape(shape), " allows.");
    length = (length - size) / site.given().integer("step") + 1;
    shape.push_back(size);
    setShape(site, shape);
}

/// Of the last two dimensions.
void diagonal(OperationSite& site) {
    Shape shape = site.input().shape;
    if (shape.size() < 2)
        site.given().fail("a tensor of shape ", formatShape(shape), " has no diagonal.");
    const std::int64_t columns = shape.back();
    shape.pop_back();
    shape.back() = std::min(shape.back(), columns);
    setShape(site, shape);
}

void concatenate(OperationSite& site) {
    const std::size_t axis = axisOf(site);
    Shape shape = site.input().shape;
    for (const TensorType& part : site.inputs().subspan(1)) {
        Shape rest = part.shape;
        if (rest.size() == shape.size())
            rest[axis] = shape[axis] += rest[axis];
        if (rest != shape)
            site.given().fail("the shapes ", formatShape(site.input().shape), " and ", formatShape(part.shape),
                              " cannot be joined.");
    }
    site.setOutput(shape, promoted(site.inputs()), site.input().layout);
}

void repeat(OperationSite& site) {
    Shape shape = sizesOf(site, "repeats");
    const Shape& own = site.input().shape;
    if (shape.size() < own.size())
        site.given().fail("it needs a number for each dimension of the shape ", formatShape(own), '.');
    std::transform(own.rbegin(), own.rend(), shape.rbegin(), shape.rbegin(),
                   [](auto a, auto b) { return elementCount({a, b}); });
    setShape(site, shape);
}

void pad(OperationSite& site) {
    Shape shape = site.input().shape;
    const Shape margins = sizesOf(site, "pad", -1'000'000);
    site.given().choice("mode", {"constant", "reflect", "replicate", "circular"});
    if (margins.size() % 2 != 0 || margins.size() > 2 * shape.size())
        site.given().fail("it needs two numbers for each of the last dimensions of ", formatShape(shape), '.');
    for (std::size_t at = 0; at < margins.size(); ++at)
        shape[shape.size() - 1 - at / 2] += margins[at];
    setShape(site, shape, true);
}

void requireIndices(const OperationSite& site, std::size_t input) {
    if (site.input(input).dtype != DType::Int64)
        site.given().fail("it needs whole numbers as indices, but gets ", dtypeName(site.input(input).dtype), '.');
}

/// The indices follow the tensor. An absent one takes its whole dimension.
void index(OperationSite& site) {
    const Shape& own = site.input().shape;
    Shape picked;
    Shape shape;
    std::vector<std::size_t> axes;
    if (site.inputs().size() > own.size() + 1)
        site.given().fail("there are too many indices for the shape ", formatShape(own), '.');
    for (std::size_t axis = 0; axis < own.size(); ++axis) {
        if (!site.hasInput(axis + 1)) {
            shape.push_back(own[axis]);
            continue;
        }
        requireIndices(site, axis + 1);
        picked = broadcast(site, picked, site.input(axis + 1).shape);
        axes.push_back(axis);
    }
    const bool areTogether = !axes.empty() && axes.back() - axes.front() + 1 == axes.size();
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(areTogether ? axes[0] : 0), picked.begin(), picked.end());
    setShape(site, shape);
}

void gather(OperationSite& site) {
    axisOf(site);
    requireIndices(site, 1);
    setShape(site, site.input(1).shape);
}

void embedding(OperationSite& site) {
    requireIndices(site, 1);
    Shape shape = site.input(1).shape;
    shape.push_back(floatsOfRank(site, 0, 2, 2)[1]);
    setShape(site, shape);
}

void oneHot(OperationSite& site) {
    requireIndices(site, 0);
    Shape shape = site.input().shape;
    shape.push_back(site.given().integer("num_classes"));
    setShape(site, shape);
}

} // namespace

std::vector<OperationKind> arrangingFunctions() {
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"reshape"}, "shape", reshape, Reshape);
    addFunctions(kinds, {"contiguous"}, "", keepsShape, Reshape);
    addFunctions(kinds, {"detach"}, "", keepsShape, View);
    addFunctions(kinds, {"permute"}, "dims", permute, View);
    addFunctions(kinds, {"expand"}, "size", expand, View);
    addFunctions(kinds, {"slice.Tensor"}, "dim, start, end, step", slice, View);
    addFunctions(kinds, {"select.int"}, "dim, index", select, View);
    addFunctions(kinds, {"unfold"}, "dimension, size, step", unfold, View);
    addFunctions(kinds, {"diagonal"}, "dim1=-2, dim2=-1", diagonal, View);
    addFunctions(kinds, {"slice_scatter"}, "dim, start, end, step", keepsShape);
    addFunctions(kinds, {"select_scatter"}, "dim, index", keepsShape);
    addFunctions(kinds, {"cat"}, "dim", concatenate);
    addFunctions(kinds, {"repeat"}, "repeats", repeat);
    addFunctions(kinds, {"pad"}, "pad, mode, value", pad);
    addFunctions(kinds, {"flip"}, "dims", keepsShape);
    addFunctions(kinds, {"roll"}, "shifts, dims", keepsShape);
    addFunctions(kinds, {"tril", "triu"}, "diagonal", keepsShape);
    addFunctions(kinds, {"index.Tensor"}, "", index);
    addFunctions(kinds, {"index_put"}, "indices, accumulate", keepsShape);
    addFunctions(kinds, {"gather"}, "dim", gather);
    addFunctions(kinds, {"scatter.src", "scatter_add"}, "dim", keepsShape);
    addFunctions(kinds, {"one_hot"}, "num_classes", oneHot);
    addFunctions(kinds, {"embedding"}, "padding_idx, scale_grad_by_freq", embedding);
    return kinds;
}

} // namespace cairn
