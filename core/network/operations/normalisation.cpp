#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void addScaleAndShift(OperationSite& site, const Shape& shape, std::string_view switchName) {
    const bool isAffine = site.given().flag(switchName);
    site.addTensor("weight", {.shape = shape, .fill = 1}, isAffine);
    site.addTensor("bias", {.shape = shape}, isAffine && site.given().flag("bias"));
    site.set("eps", site.given().number("eps"));
}

void batchNorm(OperationSite& site, Shape row, MemoryLayout layout) {
    const Arguments& given = site.given();
    const Shape features{row[0] = site.channels("num_features")};
    site.setNeedsSeveralRows(sizeOrZero(row) == static_cast<double>(row[0]));
    site.setOutputRow(std::move(row), layout);
    addScaleAndShift(site, features, "affine");
    // Without running statistics, a row's score would depend on the rows evaluated beside it.
    given.requireDefault("track_running_stats");
    site.addTensor("running_mean", {.shape = features, .role = Entry::Role::Buffer});
    site.addTensor("running_var", {.shape = features, .role = Entry::Role::Buffer, .fill = 1});
    // ATen's function knows nothing of this counter, or of a momentum of None. The engine's own steps do.
    site.addTensor("num_batches_tracked", {.role = Entry::Role::Counter});
    const Value momentum = given.value("momentum").isNone() ? Value() : given.number("momentum", 0, 1);
    const bool usesBatch = site.isTraining() && !site.isFrozen("running_mean");
    site.set("training", usesBatch);
    site.set("momentum", usesBatch ? momentum : 0.0);
}

void batchNorm1d(OperationSite& site) {
    if (site.row().size() > 1)
        site.given().fail("this layer needs flat rows, but gets images. Use BatchNorm2d, or put Flatten before it.");
    batchNorm(site, {unknownSize}, MemoryLayout::RowMajor);
}

void batchNorm2d(OperationSite& site) {
    batchNorm(site, site.image(), MemoryLayout::ChannelsLast);
}

void layerNorm(OperationSite& site) {
    constexpr std::string_view name = "normalized_shape";
    Arguments& given = site.given();
    const Shape row = site.row();
    Shape shape = given.isOpen(name) ? Shape{unknownSize} : given.integers(name);
    if (shape.size() == 1) {
        if (!given.isOpen(name))
            given.set(name, shape[0]);
        shape = {given.chainedSize(name, row.empty() ? unknownSize : row.back())};
    } else if (isKnown(row) && (shape.empty() || shape.size() > row.size() ||
                                !std::equal(shape.rbegin(), shape.rend(), row.rbegin()))) {
        given.fail(name, " must be the end of the shape that reaches it, ", formatShape(row), '.');
    }
    site.set("normalized_shape", listOf(shape));
    addScaleAndShift(site, shape, "elementwise_affine");
}

void groupNorm(OperationSite& site) {
    const std::int64_t groups = site.given().integer("num_groups");
    const std::int64_t channels = site.channels("num_channels");
    if (channels != unknownSize && channels % groups != 0)
        site.given().fail("num_groups must divide num_channels, which is ", channels, '.');
    site.set("num_groups", groups);
    addScaleAndShift(site, {channels}, "affine");
}

} // namespace

std::vector<OperationKind> normalisationOperations() {
    constexpr std::string_view ofBatchNorm =
        "num_features, eps=1e-05, momentum=0.1, affine=True, track_running_stats=True, bias=True";
    return {{"BatchNorm1d", ofBatchNorm, "BatchNorm1d(?)", Norm, "batch_norm", batchNorm1d, {"num_features"}},
            {"BatchNorm2d", ofBatchNorm, "BatchNorm2d(?)", Norm, "batch_norm", batchNorm2d, {"num_features"}},
            {.name = "LayerNorm",
             .signature = "normalized_shape, eps=1e-05, elementwise_affine=True, bias=True",
             .example = "LayerNorm(?)",
             .family = Norm,
             .function = "layer_norm",
             .describe = layerNorm,
             .sizes = {"normalized_shape"}},
            {.name = "GroupNorm",
             .signature = "num_groups, num_channels, eps=1e-05, affine=True, bias=True",
             .example = "GroupNorm(8, ?)",
             .family = Norm,
             .function = "group_norm",
             .describe = groupNorm,
             .sizes = {"num_channels"}}};
}

} // namespace cairn
