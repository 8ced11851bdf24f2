#include "core/checkpoint/numpy_types.h"
#include "core/checkpoint/pickle/rebuild.h"
#include "core/checkpoint/shape_from.h"

namespace cairn {
namespace {

struct NumPyArray {
    Value dtype;
    Shape shape;
    bool columnMajor = false;
    Value data;
};

/// Python 2's bytes may have passed for text.
Bytes rawBytes(const Value& data, FileSource& source) {
    if (const auto* bytes = data.getIf<Bytes>())
        return *bytes;
    source.claim(data.text().size());
    return Bytes::own(data.text());
}

/// Strings in UTF-32, padded to one length: class names, as a rule.
std::optional<Value> decodeStrings(const Shape& shape, const Bytes& data) {
    const std::size_t count = elementCount(shape);
    if (shape.size() > 1 || count == 0 || count > data.size() / sizeof(char32_t))
        return {};
    std::vector<Value> strings;
    for (Cursor all(data); strings.size() < count;)
        strings.emplace_back(numPyString(all.bytes(data.size() / count)));
    return shape.empty() ? strings.front() : Value::list(std::move(strings));
}

std::optional<Value> decode(NumPyArray array, FileSource& source) {
    const auto* dtype = array.dtype.getIf<Object>();
    if (!dtype || dtype->type != "numpy.dtype")
        return {};
    const std::string& code = itemOf(dtype->arguments, 0).text();
    const bool bigEndian = itemOf(dtype->state, 1) == ">";
    if (code.starts_with('O') && array.shape.size() == 1)
        return array.data;
    if (code.starts_with('U') && !bigEndian) {
        const Bytes data = rawBytes(array.data, source);
        // Each string costs far more as a value than its four bytes or more in the file.
        source.claim(data.size() * 8);
        return decodeStrings(array.shape, data);
    }
    const std::optional<DType> known = dtypeOfNumPy(code);
    if (!known)
        return {};
    const Bytes data = rawBytes(array.data, source);
    return numPyArray(*known, std::move(array.shape), array.columnMajor,
                      bigEndian ? swapBytes(data, *known, source) : data);
}

} // namespace

std::optional<Value> rebuildNumPy(const Object& call, const PickleContext& context) {
    // NumPy 2 renamed numpy.core to numpy._core.
    if (!call.type.starts_with("numpy.core.") && !call.type.starts_with("numpy._core."))
        return {};
    const Value& arguments = call.arguments;
    std::optional<NumPyArray> array;
    if (call.type.ends_with(".multiarray.scalar"))
        array = {itemOf(arguments, 0), {}, false, itemOf(arguments, 1)};
    else if (call.type.ends_with(".numeric._frombuffer") && itemOf(arguments, 3) != "K")
        array = {itemOf(arguments, 1), shapeFrom(itemOf(arguments, 2)), itemOf(arguments, 3) == "F",
                 itemOf(arguments, 0)};
    else if (const auto* state = call.state.getIf<Sequence>();
             state && state->items.size() == 5 && call.type.ends_with(".multiarray._reconstruct"))
        array = {state->items[2], shapeFrom(state->items[1]), state->items[3] == true || state->items[3] == 1,
                 state->items[4]};
    const std::optional<Value> value = array ? decode(std::move(*array), context.source) : std::nullopt;
    return value ? value->madeBy({"numpy.ndarray"}) : value;
}

} // namespace cairn
