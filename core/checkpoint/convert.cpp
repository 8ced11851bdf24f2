#include "core/checkpoint/convert.h"

#include "core/base/error.h"
#include "core/checkpoint/safetensors.h"
#include "core/checkpoint/tree.h"
#include "core/checkpoint/writer.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr const char* wayOut = "With --tensors-only, Cairn saves a plain copy of each tensor, and nothing else.";

bool namesSafetensors(const Path& file) {
    return lowercased(file.extension().string()) == ".safetensors";
}

template <typename... Parts>
[[noreturn]] void failToKeep(const Path& out, const Parts&... cause) {
    throw OptionError(concat("Cannot write ", out.string(), ". ", cause...), wayOut);
}

/// Whether a module has layers that put their state dict together in their own way.
bool holdsSpecialTensors(const Value& value) {
    const auto* array = value.getIf<Array>();
    return (array && array->quantization()) || typeName(value).starts_with(compositeTensorPrefix) ||
           std::ranges::any_of(childrenOf(value), [](const auto& child) { return holdsSpecialTensors(child.second); });
}

/// What `torch.load` gives for these weights or, for a whole model, its `state_dict()`.
Value loadedForm(const Path& out, const WeightSet& set) {
    if (!isModule(set.source) && !set.source.isNone())
        return set.source;
    if (holdsSpecialTensors(set.source))
        failToKeep(out, "Only Python can make the state dict of a whole model with quantized, sparse or meta tensors.");
    return Value::stateDict(set.tensors);
}

/// Empty for a dense tensor. A Parameter counts as one, as it does for `load_state_dict`.
std::string specialType(const Value& value) {
    const Object* origin = value.origin();
    if (!value.getIf<Array>())
        return typeName(value);
    if (!origin || origin->type.starts_with("torch._utils._rebuild_tensor"))
        return {};
    if (origin->type == "torch._utils._rebuild_parameter")
        return specialType(origin->arguments.items().front());
    return value.array().quantization()          ? "quantized tensor"
           : origin->arguments.getIf<Sequence>() ? "tensor with a class or attributes of its own"
                                                 : origin->type;
}

void requireNoSharing(const Path& out, StateDict tensors) {
    std::erase_if(tensors, [](const NamedArray& tensor) { return tensor.array.size() == 0; });
    std::ranges::stable_sort(tensors, {}, [](const NamedArray& tensor) { return tensor.array.extent().data(); });
    const auto first = std::ranges::adjacent_find(tensors, [](const NamedArray& earlier, const NamedArray& later) {
        return std::less()(later.array.extent().data(), std::to_address(earlier.array.extent().end()));
    });
    if (first != tensors.end())
        failToKeep(out, "The tensors ", inQuotes(first->name), " and ", inQuotes(std::next(first)->name),
                   " share their memory, which safetensors cannot express. Save them as a .pt file.");
}

StateDict fitForSafetensors(const Path& out, const Value& weights) {
    if (!weights.getIf<Dict>())
        failToKeep(out, "Safetensors holds a dict of tensors, and this is a ", typeName(weights), '.');
    for (const auto& [key, value] : weights.entries()) {
        if (!key.getIf<std::string>())
            failToKeep(out, "Safetensors has only text for keys, and one here is ", summary(key), '.');
        if (const std::string type = specialType(value); !type.empty())
            failToKeep(out, "Safetensors holds only plain tensors, and ", summary(key), " is a ", type, '.');
    }
    const StateDict tensors = weights.toStateDict();
    requireNoSharing(out, tensors);
    return tensors;
}

/// Of the dicts, only an OrderedDict can carry attributes, which is where a safetensors file's metadata goes.
Value fitForPickle(const Value& weights) {
    const auto* dict = weights.getIf<Dict>();
    return dict && dict->attributes.find(safetensorsMetadata)
               ? Dict{Dict::Kind::Ordered, dict->entries, dict->attributes}
               : weights;
}

Value metadataOf(const Value& weights) {
    const auto* dict = weights.getIf<Dict>();
    const Value* metadata = dict ? dict->attributes.find(safetensorsMetadata) : nullptr;
    return metadata ? *metadata : Value();
}

} // namespace

void saveWeights(const Path& out, const StateDict& weights) {
    if (namesSafetensors(out))
        saveSafetensors(out, weights);
    else
        saveCheckpoint(out, Value::stateDict(weights));
}

void convertWeights(const Path& out, const WeightSet& set, Keep keep) {
    if (keep == Keep::TensorsOnly)
        return saveWeights(out, set.tensors);
    const Value weights = loadedForm(out, set);
    if (namesSafetensors(out))
        return saveSafetensors(out, fitForSafetensors(out, weights), metadataOf(weights));
    try {
        saveCheckpoint(out, fitForPickle(weights), Pickling::AsRead);
    } catch (const UnsafeToLoad& unsafe) {
        throw OptionError(unsafe.what(), wayOut);
    }
}

} // namespace cairn
