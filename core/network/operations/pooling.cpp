#include "core/base/value_lists.h"
#include "core/network/operations/catalog.h"
#include "core/network/operations/window.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void pool(OperationSite& site) {
    Arguments& given = site.given();
    Window window{
        .size = given.pair("kernel_size"), .padding = given.pair("padding", 0), .roundUp = given.flag("ceil_mode")};
    window.stride = given.value("stride").isNone() ? window.size : given.pair("stride");
    if (window.stride == window.size)
        given.set("stride", Value());
    if (given.has("dilation"))
        window.dilation = given.pair("dilation");
    if (window.padding[0] > window.size[0] / 2 || window.padding[1] > window.size[1] / 2)
        given.fail("padding can be at most half of kernel_size.");
    site.set("kernel_size", listOf(window.size));
    site.set("ceil_mode", window.roundUp);
    site.setOutputRow(window.slide(site), MemoryLayout::ChannelsLast);
}

void maxPool(OperationSite& site) {
    site.given().requireDefault("return_indices");
    pool(site);
}

void averagePool(OperationSite& site) {
    site.given().requireDefault("divisor_override");
    site.set("count_include_pad", site.given().flag("count_include_pad"));
    pool(site);
}

void adaptivePool(OperationSite& site) {
    const Window::Pair size = site.given().pair("output_size");
    site.set("output_size", listOf(size));
    site.setOutputRow({site.image()[0], size[0], size[1]}, MemoryLayout::ChannelsLast);
}

} // namespace

std::vector<OperationKind> poolingOperations() {
    return {{"MaxPool2d", "kernel_size, stride=None, padding=0, dilation=1, return_indices=False, ceil_mode=False",
             "MaxPool2d(2)", Pool, "max_pool2d", maxPool},
            {"AvgPool2d",
             "kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, divisor_override=None",
             "AvgPool2d(2)", Pool, "avg_pool2d", averagePool},
            {.name = "AdaptiveAvgPool2d",
             .signature = "output_size",
             .example = "AdaptiveAvgPool2d(1)",
             .family = Pool,
             .function = "adaptive_avg_pool2d",
             .describe = adaptivePool,
             .takesAnySize = true}};
}

} // namespace cairn
