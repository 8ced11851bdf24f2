#pragma once

#include "core/network/notation/arguments.h"

namespace cairn {

/// The window that a convolution or a pool slides over an image. Each pair is height and width.
struct Window {
    using Pair = std::array<std::int64_t, 2>;

    Pair size{1, 1};
    Pair stride{1, 1};
    Pair padding{0, 0};
    Pair dilation{1, 1};
    /// A last, partial position counts too.
    bool roundUp = false;

    /// The shape that an image has afterwards. Fails through `arguments` if the window does not fit.
    Shape slideOver(Shape image, const Arguments& arguments) const;
};

} // namespace cairn
