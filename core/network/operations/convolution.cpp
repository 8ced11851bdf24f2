#include "core/network/operations/catalog.h"
#include "core/network/operations/window.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

Window::Pair namedPadding(const Arguments& given, const Window& window) {
    Window::Pair padding{0, 0};
    if (given.choice("padding", {"same", "valid"}) == "valid")
        return padding;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::int64_t reach = window.dilation[axis] * (window.size[axis] - 1);
        if (reach % 2 != 0 || window.stride[axis] != 1)
            given.fail("padding='same' needs an odd kernel_size and a stride of 1.");
        padding[axis] = reach / 2;
    }
    return padding;
}

void convolution(OperationSite& site) {
    const Arguments& given = site.given();
    const std::int64_t groups = given.integer("groups");
    given.requireDefault("padding_mode");
    Window window{
        .size = given.pair("kernel_size"), .stride = given.pair("stride"), .dilation = given.pair("dilation")};
    window.padding =
        given.value("padding").getIf<std::string>() ? namedPadding(given, window) : given.pair("padding", 0);

    Shape row = window.slide(site);
    const std::int64_t inputs = site.channels("in_channels");
    row[0] = site.width("out_channels");
    for (const std::int64_t channels : {inputs, row[0]})
        if (channels != unknownSize && channels % groups != 0)
            given.fail("groups must divide both in_channels and out_channels.");
    const Shape weight{row[0], inputs == unknownSize ? unknownSize : inputs / groups, window.size[0], window.size[1]};
    site.addWeightAndBias(weight, MemoryLayout::ChannelsLast);
    site.set("groups", groups);
    site.setMultiplications(sizeOrZero(weight) * sizeOrZero({row[1], row[2]}));
    site.setOutputRow(std::move(row), MemoryLayout::ChannelsLast);
}

} // namespace

std::vector<OperationKind> convolutionOperations() {
    return {{.name = "Conv2d",
             .signature = "in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, "
                          "bias=True, padding_mode='zeros'",
             .example = "Conv2d(?, 32, 3, padding=1)",
             .family = Projection,
             .function = "conv2d",
             .describe = convolution,
             .sizes = {"out_channels", "in_channels", "kernel_size"}}};
}

} // namespace cairn
