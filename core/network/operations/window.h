#pragma once

#include "core/network/operations/operation_site.h"

namespace cairn {

/// How many places a window takes along one dimension. It is 0 if the window does not fit.
std::int64_t windowPositions(std::int64_t length, std::int64_t size, std::int64_t stride, std::int64_t padding,
                             std::int64_t dilation, bool roundUp);

/// The window that a convolution or a pool slides over an image. Each pair is height and width.
struct Window {
    using Pair = std::array<std::int64_t, 2>;

    Pair size{1, 1};
    Pair stride{1, 1};
    Pair padding{0, 0};
    Pair dilation{1, 1};
    /// A last, partial position counts too.
    bool roundUp = false;

    /// From a setting. None gives 1 and 1.
    static Pair pairIn(const Value& setting);
    /// From the settings of a pool, or of a convolution and the shape of its weight.
    static Window of(const Operation& operation, const Graph& graph);

    /// States its stride, padding and dilation, and returns the shape that the site's image has afterwards.
    /// Fails if the window does not fit.
    Shape slide(OperationSite& site) const;
};

} // namespace cairn
