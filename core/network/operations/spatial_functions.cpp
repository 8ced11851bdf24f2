#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/functions.h"
#include "core/network/operations/window.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

/// An argument with a number for each spatial dimension. It is all 1 for a function that lacks it.
Shape perAxis(const OperationSite& site, std::string_view name, std::size_t axes, std::int64_t least = 1) {
    Shape sizes = site.given().has(name) ? sizesOf(site, name, least) : Shape(axes, 1);
    if (sizes.size() != axes)
        site.given().fail("it gets the shape ", formatShape(site.input().shape), ", which does not fit its ", name,
                          '.');
    return sizes;
}

/// A batch of channels over one, two or three dimensions.
const Shape& spatialInput(const OperationSite& site) {
    return floatsOfRank(site, 0, 3, 5);
}

void setSpatial(OperationSite& site, const Shape& shape) {
    site.setOutput(shape, DType::Float32, shape.size() == 4 ? MemoryLayout::ChannelsLast : MemoryLayout::RowMajor);
}

Shape slid(const OperationSite& site, const Shape& window) {
    Shape shape = spatialInput(site);
    const Shape stride = perAxis(site, "stride", shape.size() - 2);
    const Shape padding = perAxis(site, "padding", stride.size(), 0);
    const Shape dilation = perAxis(site, "dilation", stride.size());
    const bool roundsUp = site.given().has("ceil_mode") && site.given().flag("ceil_mode");
    for (std::size_t axis = 0; axis < stride.size(); ++axis) {
        shape[axis + 2] =
            windowPositions(shape[axis + 2], window[axis], stride[axis], padding[axis], dilation[axis], roundsUp);
        if (shape[axis + 2] < 1)
            site.given().fail("its window is larger than what reaches it, which has the shape ",
                              formatShape(site.input().shape), '.');
    }
    return shape;
}

void convolution(OperationSite& site) {
    Shape shape = spatialInput(site);
    const Shape& weight = floatsOfRank(site, 1, shape.size(), shape.size());
    const Shape window(weight.begin() + 2, weight.end());
    const std::int64_t groups = site.given().integer("groups");
    const bool isTransposed = site.given().has("output_padding");
    if (const std::int64_t takes = isTransposed ? weight[0] : elementCount({weight[1], groups});
        shape[1] != takes || weight[0] % groups != 0)
        site.given().fail("the layer takes ", counted(takes, "channel"), ", but gets the shape ", formatShape(shape),
                          '.');
    if (isTransposed) {
        const auto of = [&](std::string_view name, std::size_t axis) {
            return perAxis(site, name, window.size(), 0)[axis];
        };
        for (std::size_t axis = 0; axis < window.size(); ++axis)
            shape[axis + 2] = elementCount({shape[axis + 2] - 1, of("stride", axis)}) - 2 * of("padding", axis) +
                              elementCount({of("dilation", axis), window[axis] - 1}) + of("output_padding", axis) + 1;
    } else {
        shape = slid(site, window);
    }
    shape[1] = isTransposed ? elementCount({weight[1], groups}) : weight[0];
    requireShape(site, 2, {shape[1]});
    site.setBatchMultiplications(sizeOrZero(isTransposed ? site.input().shape : shape) * sizeOrZero(weight) /
                                 static_cast<double>(weight[0]));
    setSpatial(site, shape);
}

void setPooled(OperationSite& site, const Shape& shape) {
    setSpatial(site, shape);
    if (site.given().name().ends_with("indices") || site.given().name().starts_with("adaptive_max"))
        site.setOutputs({site.outputs()[0], {shape, DType::Int64}});
}

void pool(OperationSite& site) {
    const Shape window = perAxis(site, "kernel_size", spatialInput(site).size() - 2);
    if (!std::ranges::equal(perAxis(site, "padding", window.size(), 0), window,
                            [](auto margin, auto size) { return margin <= size / 2; }))
        site.given().fail("padding can be at most half of kernel_size.");
    setPooled(site, slid(site, window));
}

/// To the size that it is told, or by its factors.
void resize(OperationSite& site) {
    Shape shape = spatialInput(site);
    if (!site.given().value("output_size").isNone()) {
        std::ranges::copy(perAxis(site, "output_size", shape.size() - 2), shape.begin() + 2);
        return setPooled(site, shape);
    }
    const std::vector<double> factors = site.given().positiveNumbers("scale_factors");
    if (factors.size() != shape.size() - 2 || std::ranges::max(factors) > 1e6)
        site.given().fail("the factors do not fit the shape ", formatShape(shape), '.');
    for (std::size_t axis = 2; axis < shape.size(); ++axis)
        shape[axis] = static_cast<std::int64_t>(std::min(static_cast<double>(shape[axis]) * factors[axis - 2], 1e18));
    setSpatial(site, shape);
}

void patchesOf(OperationSite& site) {
    floatsOfRank(site, 0, 4, 4);
    const Shape window = perAxis(site, "kernel_size", 2);
    const Shape places = slid(site, window);
    site.setOutput({places[0], elementCount({places[1], window[0], window[1]}), elementCount({places[2], places[3]})});
}

void imageFromPatches(OperationSite& site) {
    const Shape& shape = floatsOfRank(site, 0, 3, 3);
    const Shape size = perAxis(site, "output_size", 2);
    site.setOutput({shape[0], shape[1] / elementCount(perAxis(site, "kernel_size", 2)), size[0], size[1]});
}

void sampleGrid(OperationSite& site) {
    const Shape& images = floatsOfRank(site, 0, 4, 4);
    const Shape& grid = floatsOfRank(site, 1, 4, 4);
    site.setOutput({images[0], images[1], grid[1], grid[2]});
}

void affineGrid(OperationSite& site) {
    const Shape size = perAxis(site, "size", 4);
    site.setOutput({size[0], size[2], size[3], 2});
}

/// Its inputs after the first have a number for each channel, and a BatchNorm's sixth is its counter.
void channelNorm(OperationSite& site) {
    const Shape& shape = floatsOfRank(site, 0, 2, 5);
    for (std::size_t input = 1; input < 5; ++input)
        requireShape(site, input, {shape[1]});
    if (site.given().has("num_groups") && shape[1] % site.given().integer("num_groups") != 0)
        site.given().fail("num_groups must divide the ", shape[1], " channels.");
    if (site.given().has("training")) {
        site.setNeedsSeveralRows(elementCount(site.input().row()) == shape[1]);
        return setSpatial(site, shape);
    }
    site.setOutput(shape, DType::Float32,
                   site.given().has("num_groups") ? site.input().layout : MemoryLayout::RowMajor);
}

void layerNorm(OperationSite& site) {
    const Shape own = sizesOf(site, "normalized_shape", 1);
    const Shape& shape = floatsOfRank(site, 0, std::max<std::size_t>(1, own.size()), mostDimensions);
    if (!std::equal(own.rbegin(), own.rend(), shape.rbegin()))
        site.given().fail("that is not the end of the shape that reaches it, ", formatShape(shape), '.');
    requireShape(site, 1, own);
    requireShape(site, 2, own);
    site.setOutput(shape);
}

} // namespace

std::vector<OperationKind> spatialFunctions() {
    std::vector<OperationKind> kinds;
    addFunctions(kinds, {"conv1d", "conv2d", "conv3d"}, "stride, padding, dilation, groups", convolution, Projection);
    addFunctions(kinds, {"conv_transpose1d", "conv_transpose2d.input", "conv_transpose3d.input"},
                 "stride, padding, output_padding, groups, dilation", convolution, Projection);
    addFunctions(kinds, {"max_pool2d", "max_pool3d", "max_pool2d_with_indices", "max_pool3d_with_indices"},
                 "kernel_size, stride, padding, dilation, ceil_mode", pool, Pool);
    addFunctions(kinds, {"avg_pool2d", "avg_pool3d"}, "kernel_size, stride, padding, ceil_mode, count_include_pad",
                 pool, Pool);
    for (const std::string_view name :
         {"adaptive_avg_pool2d", "adaptive_avg_pool3d", "adaptive_max_pool2d", "adaptive_max_pool3d"}) {
        addFunctions(kinds, {name}, "output_size", resize, Pool);
        kinds.back().takesAnySize = true;
    }
    addFunctions(kinds, {"max_unpool2d"}, "output_size", resize);
    addFunctions(kinds,
                 {"upsample_nearest1d.vec", "upsample_nearest2d.vec", "upsample_nearest3d.vec",
                  "_upsample_nearest_exact1d.vec", "_upsample_nearest_exact2d.vec", "_upsample_nearest_exact3d.vec"},
                 "output_size, scale_factors", resize);
    addFunctions(kinds,
                 {"upsample_linear1d.vec", "upsample_bilinear2d.vec", "upsample_bicubic2d.vec",
                  "upsample_trilinear3d.vec", "_upsample_bilinear2d_aa.vec", "_upsample_bicubic2d_aa.vec"},
                 "output_size, align_corners, scale_factors", resize);
    addFunctions(kinds, {"im2col"}, "kernel_size, dilation, padding, stride", patchesOf);
    addFunctions(kinds, {"col2im"}, "output_size, kernel_size, dilation, padding, stride", imageFromPatches);
    addFunctions(kinds, {"grid_sampler"}, "interpolation_mode, padding_mode, align_corners", sampleGrid);
    addFunctions(kinds, {"affine_grid_generator"}, "size, align_corners", affineGrid);

    addFunctions(kinds, {"batch_norm"}, "training, momentum, eps", channelNorm, Norm);
    addFunctions(kinds, {"instance_norm"}, "use_input_stats, momentum, eps, cudnn_enabled=False", channelNorm, Norm);
    addFunctions(kinds, {"group_norm"}, "num_groups, eps", channelNorm, Norm);
    addFunctions(kinds, {"layer_norm"}, "normalized_shape, eps", layerNorm, Norm);
    return kinds;
}

} // namespace cairn
