#include "core/checkpoint/pickle/rebuild.h"
#include "core/checkpoint/shape_from.h"
#include "core/checkpoint/tree.h"

namespace cairn {
namespace {

using Parts = std::vector<std::pair<Value, Value>>;

/// `layout` starts (storage, offset, size, stride). The storage may be a view of a larger one, whose bytes are given.
Array viewOf(const Value& layout, DType dtype, const Bytes& bytes) {
    std::int64_t offset = 0;
    if (__builtin_add_overflow(itemOf(layout, 0).array().offset(), itemOf(layout, 1).integer(), &offset))
        failDamaged("a tensor has an impossible offset");
    return {dtype, shapeFrom(itemOf(layout, 2)), shapeFrom(itemOf(layout, 3)), offset, bytes};
}

/// PyTorch negates and conjugates lazily, and saves the flag beside the unchanged storage.
Bytes applySignFlags(const Bytes& bytes, DType dtype, const Value& flags, FileSource& source) {
    const bool negated = flags.find("neg") != nullptr;
    const bool conjugated = flags.find("conj") != nullptr && isComplex(dtype);
    if (!negated && !conjugated)
        return bytes;
    source.claim(bytes.size());
    std::vector<std::byte> flipped(bytes.span().begin(), bytes.span().end());
    const std::size_t width = dtypeSize(dtype) / (isComplex(dtype) ? 2 : 1);
    for (std::size_t part = 0; part < flipped.size() / width; ++part)
        if (negated != (conjugated && part % 2 == 1))
            flipped[(part + 1) * width - 1] ^= std::byte{0x80};
    return Bytes::own(std::move(flipped));
}

std::optional<Value> plainTensor(const Value& layout, bool namesDType, const PickleContext& context) {
    const Value& storage = itemOf(layout, 0);
    if (storage.getIf<Object>())
        return {};
    Bytes bytes = storage.array().storage();
    std::optional<DType> dtype = storage.array().dtype();
    if (namesDType) {
        const std::string name = typeName(itemOf(layout, 6));
        dtype = dtypeNamed(name.substr(name.find('.') + 1));
        if (!dtype)
            return {};
        if (context.bigEndian)
            bytes = swapBytes(bytes, *dtype, context.source);
    }
    return viewOf(layout, *dtype, applySignFlags(bytes, *dtype, layout.items().back(), context.source));
}

Value compositeTensor(std::string_view kind, Value parts, FileSource& source) {
    source.note(concat("It has ", kind, " tensors. Cairn shows the parts of each as separate tensors."));
    return Object{concat(compositeTensorPrefix, kind, ')'), Value::tuple({}), std::move(parts)};
}

Value namedParts(const Value& values, std::initializer_list<const char*> names) {
    Parts parts;
    for (const char* name : names)
        parts.emplace_back(name, itemOf(values, parts.size()));
    return Value::dict(std::move(parts));
}

Value sparseTensor(const Value& arguments, FileSource& source) {
    const std::string layout = summary(itemOf(arguments, 0));
    const Value& parts = itemOf(arguments, 1);
    if (layout.find("sparse_coo") != std::string::npos)
        return compositeTensor("sparse", namedParts(parts, {"indices", "values", "size"}), source);
    const bool byRows = layout.find("sr'") != std::string::npos; // 'torch.sparse_csr' or 'torch.sparse_bsr'
    return compositeTensor("sparse",
                           namedParts(parts, {byRows ? "crow_indices" : "ccol_indices",
                                              byRows ? "col_indices" : "row_indices", "values", "size"}),
                           source);
}

/// One number, or from a tensor or a list, one for each channel.
std::vector<Value> numbersIn(const Value& value, FileSource& source) {
    const auto* array = value.getIf<Array>();
    if (!array)
        return value.getIf<Sequence>() ? value.items() : std::vector{value};
    source.claim(std::min(array->size(), std::int64_t{1} << 48) * sizeof(Value));
    std::vector<double> numbers(array->size());
    array->read(0, numbers);
    return {numbers.begin(), numbers.end()};
}

Value quantizedTensor(const Value& arguments, FileSource& source) {
    const Value& storage = itemOf(arguments, 0);
    const Value& scheme = itemOf(arguments, 4); // (name, scale, zero point), and per channel an axis.
    const DType dtype = storage.array().dtype();
    // A quantized embedding has zero points that are not whole.
    const auto* zeroPoints = itemOf(scheme, 2).getIf<Array>();
    if (dtype == DType::QUInt4x2 || dtype == DType::QUInt2x4 || (zeroPoints && zeroPoints->dtype() == DType::Float32))
        return compositeTensor("packed quantized",
                               namedParts(arguments, {"storage", "offset", "size", "stride", "scheme"}), source);
    Quantization quantization;
    if (scheme.items().size() > 3)
        quantization.axis = itemOf(scheme, 3).integer();
    for (const Value& scale : numbersIn(itemOf(scheme, 1), source))
        quantization.scales.push_back(scale.number());
    for (const Value& zeroPoint : numbersIn(itemOf(scheme, 2), source))
        quantization.zeroPoints.push_back(zeroPoint.integer());
    return viewOf(arguments, dtype, storage.array().storage()).quantized(std::move(quantization));
}

Value withoutAttributes(const Value& tensor, const Value& attributes, FileSource& source) {
    if (const auto* dict = attributes.getIf<Dict>(); dict ? !dict->entries.empty() : !attributes.isNone())
        source.note("Some of its tensors carry Python attributes, which Cairn leaves out.");
    return tensor;
}

/// (function, subclass, the function's arguments, attributes)
std::optional<Value> subclassTensor(const Value& arguments, const PickleContext& context) {
    const Object inner{typeName(itemOf(arguments, 0)), itemOf(arguments, 2)};
    const std::string subclass = typeName(itemOf(arguments, 1));
    const Value& attributes = itemOf(arguments, 3);
    // A wrapper has no elements of its own: they are in its attributes.
    if (inner.type == "torch._utils._rebuild_wrapper_subclass")
        return compositeTensor(subclass, attributes, context.source);
    const std::optional<Value> tensor = rebuildTorch(inner, context);
    if (tensor && subclass != "torch.Tensor")
        context.source.note(concat("Its tensors of the class ", subclass, " are shown as plain tensors."));
    return tensor ? std::optional(withoutAttributes(*tensor, attributes, context.source)) : std::nullopt;
}

/// Those that are more than an Array says.
std::optional<Value> specialTensor(std::string_view kind, const Value& arguments, FileSource& source) {
    if (kind == "parameter")
        return itemOf(arguments, 0);
    if (kind == "parameter_with_state")
        return withoutAttributes(itemOf(arguments, 0), itemOf(arguments, 3), source);
    if (kind == "qtensor")
        return quantizedTensor(arguments, source);
    if (kind == "sparse_tensor" || kind == "sparse_csr_tensor")
        return sparseTensor(arguments, source);
    if (kind == "nested_tensor")
        return compositeTensor("nested", namedParts(arguments, {"buffer", "sizes", "strides", "offsets"}), source);
    if (kind == "meta_tensor_no_storage") {
        source.note("It has tensors on the meta device, which have a shape but no values.");
        return Object{concat(compositeTensorPrefix, "meta)"), Value::tuple({}),
                      namedParts(arguments, {"dtype", "size"})};
    }
    return {};
}

std::optional<Value> withOrigin(const std::optional<Value>& value, const Object& call) {
    return value ? value->madeBy(call) : value;
}

std::optional<Value> rebuildTensor(std::string_view kind, const Object& call, const PickleContext& context) {
    const Value& arguments = call.arguments;
    if (kind == "tensor" || kind == "tensor_v2" || kind == "tensor_v3") {
        const bool requiresGrad = arguments.items().size() > 4 && arguments.items()[4] == true;
        const std::optional<Value> tensor = plainTensor(arguments, kind == "tensor_v3", context);
        return requiresGrad ? withOrigin(tensor, call) : tensor;
    }
    if (kind.starts_with("device_tensor_from_") || kind == "xla_tensor") {
        const auto* onProcessor = itemOf(arguments, 0).getIf<Array>();
        return onProcessor ? std::optional<Value>(*onProcessor) : std::nullopt;
    }
    return withOrigin(specialTensor(kind, arguments, context.source), call);
}

/// Before version 0.4, it was made from its tensor, or given (tensor, gradient, hooks, requires_grad, volatile).
std::optional<Value> oldWrapper(const Object& call, bool isParameter) {
    for (const Sequence* holder : {call.arguments.getIf<Sequence>(), call.state.getIf<Sequence>()}) {
        if (!holder || holder->items.empty() || !holder->items[0].getIf<Array>())
            continue;
        const std::vector<Value>& parts = holder->items;
        const bool requiresGrad = (parts.size() == 5 ? parts[3] : parts.back()) != false;
        const Value modern = Value::tuple({parts[0], requiresGrad, Dict{Dict::Kind::Ordered}});
        return isParameter ? parts[0].madeBy({"torch._utils._rebuild_parameter", modern}) : parts[0];
    }
    return {};
}

} // namespace

std::optional<Value> rebuildTorch(const Object& call, const PickleContext& context) {
    constexpr std::string_view rebuilder = "torch._utils._rebuild_";
    const std::string_view type = call.type;
    if (!type.starts_with("torch."))
        return {};
    if (type.starts_with(rebuilder))
        return rebuildTensor(type.substr(rebuilder.size()), call, context);
    if (type.starts_with("torch._tensor._rebuild_from_type") || type == "torch.tensor._rebuild_from_type")
        return withOrigin(subclassTensor(call.arguments, context), call);
    if (type == "torch.Size")
        return itemOf(call.arguments, 0).madeBy(call);
    // TorchScript wraps its lists and dicts to record their types.
    if (type == "torch.jit._pickle.restore_type_tag" ||
        (type.starts_with("torch.jit._pickle.build_") && type.ends_with("list")))
        return itemOf(call.arguments, 0);
    if (type == "torch.storage._load_from_bytes" && context.loadEmbedded)
        if (const auto* embedded = itemOf(call.arguments, 0).getIf<Bytes>())
            return context.loadEmbedded(*embedded);

    // Before version 0.4, tensors and their wrappers were pickled as ordinary objects.
    if (type == "torch.nn.parameter.Parameter" || type == "torch.autograd.variable.Variable")
        return oldWrapper(call, type.ends_with("Parameter"));
    const auto* state = call.state.getIf<Sequence>();
    if (type.ends_with("Tensor") && state && state->items.size() == 4 && state->items[0].getIf<Array>())
        return plainTensor(call.state, false, context);
    return {};
}

} // namespace cairn
