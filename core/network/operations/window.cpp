#include "core/network/operations/window.h"

#include "core/base/value_lists.h"

namespace cairn {

std::int64_t windowPositions(std::int64_t length, std::int64_t size, std::int64_t stride, std::int64_t padding,
                             std::int64_t dilation, bool roundUp) {
    const std::int64_t room =
        length + 2 * padding - elementCount({dilation, size - 1}) - 1 + (roundUp ? stride - 1 : 0);
    if (room < 0)
        return 0;
    // The extra position must not lie wholly in the padding.
    const std::int64_t moves = room / stride;
    return roundUp && moves * stride >= length + padding ? moves : moves + 1;
}

Window::Pair Window::pairIn(const Value& setting) {
    return setting.isNone() ? Pair{1, 1} : Pair{setting.items()[0].integer(), setting.items()[1].integer()};
}

Window Window::of(const Operation& operation, const Graph& graph) {
    const auto pair = [&](std::string_view name) { return pairIn(operation.setting(name)); };
    Window window{pair("kernel_size"), pair("stride"), pair("padding"), pair("dilation"),
                  operation.setting("ceil_mode") == Value(true)};
    if (operation.setting("kernel_size").isNone()) {
        const Shape& weight = graph.typeOf(operation.inputs.at(1)).shape;
        window.size = {weight.at(2), weight.at(3)};
    }
    return window;
}

Shape Window::slide(OperationSite& site) const {
    site.set("stride", listOf(stride));
    site.set("padding", listOf(padding));
    if (site.given().has("dilation"))
        site.set("dilation", listOf(dilation));
    Shape image = site.image();
    for (std::size_t axis = 0; axis < 2; ++axis) {
        std::int64_t& length = image[axis + 1];
        if (length == unknownSize)
            continue;
        const std::int64_t positions =
            windowPositions(length, size[axis], stride[axis], padding[axis], dilation[axis], roundUp);
        if (positions == 0)
            site.given().fail("its window is larger than the image that reaches it, which is only ", length,
                              axis == 0 ? " high" : " wide",
                              ". Use larger images, add padding, or pool less before it.");
        length = positions;
    }
    return image;
}

} // namespace cairn
