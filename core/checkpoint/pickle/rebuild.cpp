#include "core/checkpoint/pickle/rebuild.h"

#include <algorithm>

namespace cairn {

Value rebuild(const Object& call, const PickleContext& context) {
    try {
        for (const auto family : {rebuildTorch, rebuildBuiltin, rebuildNumPy})
            if (std::optional<Value> value = family(call, context))
                return *value;
    } catch (const Error& error) {
        throw Error("What it passes to ", call.type, " cannot be read. ", error.what());
    }
    return call;
}

const Value& itemOf(const Value& tuple, std::size_t position) {
    if (position >= tuple.items().size())
        failDamaged(summary(tuple), " should have at least ", position + 1, " items");
    return tuple.items()[position];
}

Bytes swapBytes(const Bytes& elements, DType dtype, FileSource& source) {
    const auto width = static_cast<std::ptrdiff_t>(dtypeSize(dtype) / (isComplex(dtype) ? 2 : 1));
    if (width == 1)
        return elements;
    source.claim(elements.size());
    std::string swapped(elements.text());
    for (auto element = swapped.begin(); swapped.end() - element >= width; element += width)
        std::reverse(element, element + width);
    return Bytes::own(std::move(swapped));
}

} // namespace cairn
