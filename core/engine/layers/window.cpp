#include "core/engine/layers/window.h"

namespace cairn {

Shape Window::slideOver(Shape image, const Arguments& arguments) const {
    for (std::size_t axis = 0; axis < 2; ++axis) {
        std::int64_t& length = image[axis + 1];
        if (length == unknownSize)
            continue;
        const std::int64_t room = length + 2 * padding[axis] - dilation[axis] * (size[axis] - 1) - 1;
        if (room < 0)
            arguments.fail("its window is larger than the image that reaches it, which is only ", length,
                           axis == 0 ? " high" : " wide", ". Use larger images, add padding, or pool less before it.");
        std::int64_t moves = (room + (roundUp ? stride[axis] - 1 : 0)) / stride[axis];
        // The extra position must not lie wholly in the padding.
        if (roundUp && moves * stride[axis] >= length + padding[axis])
            --moves;
        length = moves + 1;
    }
    return image;
}

} // namespace cairn
