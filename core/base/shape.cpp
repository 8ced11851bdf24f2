#include "core/base/shape.h"

#include "core/base/error.h"
#include "core/base/lists.h"

namespace cairn {

std::int64_t elementCount(const Shape& shape) {
    std::int64_t count = 1;
    for (const std::int64_t size : shape)
        if (size < 0 || __builtin_mul_overflow(count, size, &count))
            throw Error("No tensor can have the shape ", formatShape(shape), '.');
    return count;
}

std::string formatShape(const Shape& shape) {
    const std::vector<std::string> sizes = mapped(shape, [](std::int64_t size) { return std::to_string(size); });
    return concat('[', joined(sizes), ']');
}

} // namespace cairn
