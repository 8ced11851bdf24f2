#include "core/checkpoint/weights.h"

#include "core/base/dotted_path.h"
#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/checkpoint/tree.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, text) != words.end();
}

std::string lastPart(std::string_view path) {
    return lowercased(path.substr(path.rfind('.') + 1));
}

/// By its shape, whether it is a state dict, a whole pickled optimizer or an archive from C++.
bool isOptimizer(const Value& value) {
    const auto children = childrenOf(value);
    return std::ranges::any_of(children, [](const auto& child) { return child.first == "param_groups"; });
}

/// Places where training loops keep tensors that are not weights.
bool isBookkeeping(std::string_view name) {
    const std::string lower = lowercased(name);
    return mentions(lower, {"optimizer", "scheduler", "rng", "random_state"}) ||
           isOneOf(lower, {"cairn", "callbacks", "loops", "hyper_parameters", "_metadata"});
}

/// The type matters: in a GAN's checkpoint, "generator" is a network.
bool isRandomState(std::string_view name, const Array& array) {
    return array.dtype() == DType::UInt8 && array.shape().size() == 1 &&
           mentions(name, {"rng", "random", "generator", "seed"}) && !isParameterName(name);
}

/// One entry of a state dict that holds several tensors, as those of quantized layers do.
bool isBundle(std::string_view key, const Value& value) {
    return typeName(value).starts_with(compositeTensorPrefix) ||
           mentions(key, {"_packed_params", "_all_weight_values", "_extra_state"});
}

/// As Module.state_dict() does it.
void collectModule(const Value& module, const std::string& prefix, StateDict& tensors) {
    const Value& state = module.getIf<Object>()->state;
    std::set<std::string> transient;
    if (const Value* names = state.find("_non_persistent_buffers_set"))
        for (const auto& [position, name] : childrenOf(*names))
            transient.insert(keyText(name));
    for (const char* table : {"_parameters", "_buffers"})
        for (const auto& [key, tensor] : state.at(table).entries())
            if (!transient.contains(keyText(key)))
                extend(tensors, allTensors(tensor, childPath(prefix, keyText(key))));
    for (const auto& [key, child] : state.at("_modules").entries())
        if (isModule(child))
            collectModule(child, childPath(prefix, keyText(key)), tensors);
}

/// `pure` says that the container holds nothing but these tensors.
bool looksLikeStateDict(const WeightSet& set, bool pure) {
    const auto* dict = set.source.getIf<Dict>();
    if (dict && dict->attributes.find("_metadata"))
        return true;
    if (dict && pure && mentions(lastPart(set.location), {"state_dict", "model", "net", "weights", "params", "ema"}))
        return true;
    return std::ranges::any_of(set.tensors, [&](const NamedArray& tensor) {
        return isParameterName(tensor.name) && (pure || mentions(tensor.name, {"."}));
    });
}

class Search {
public:
    std::vector<WeightSet> run(const Value& root) && {
        if (root.getIf<Array>())
            return {{"", allTensors(root), root}};
        visit(root, "");
        return std::move(m_stateDicts.empty() ? m_others : m_stateDicts);
    }

private:
    void visit(const Value& value, const std::string& location) {
        if (isOptimizer(value))
            return;
        WeightSet set{location, {}, value};
        if (isModule(value)) {
            collectModule(value, "", set.tensors);
            if (!set.tensors.empty())
                return m_stateDicts.push_back(std::move(set));
        }
        const auto children = childrenOf(value);
        bool pure = true;
        for (const auto& [name, child] : children) {
            const auto* array = child.getIf<Array>();
            if (array ? !isRandomState(name, *array) : isBundle(name, child)) {
                extend(set.tensors, allTensors(child, name));
                continue;
            }
            pure = false;
            if (!isBookkeeping(name))
                visit(child, childPath(location, name));
        }
        // A stored loss, or a list of them, is no set of weights.
        const bool onlyScalars =
            std::ranges::all_of(set.tensors, [](const NamedArray& tensor) { return tensor.array.shape().empty(); });
        if (!set.tensors.empty() && looksLikeStateDict(set, pure))
            m_stateDicts.push_back(std::move(set));
        else if (!onlyScalars || (pure && location.empty() && !set.tensors.empty()))
            m_others.push_back(std::move(set));
    }

    std::vector<WeightSet> m_stateDicts;
    std::vector<WeightSet> m_others;
};

} // namespace

bool isParameterName(std::string_view key) {
    const std::string name = lastPart(key);
    return isOneOf(name, {"weight", "bias", "running_mean", "running_var"}) || name.starts_with("weight_") ||
           name.starts_with("bias_") || name.ends_with("_proj_weight");
}

std::vector<WeightSet> findWeightSets(const Checkpoint& checkpoint) {
    // Safetensors has one flat set, whatever its names suggest.
    if (checkpoint.format == "safetensors" && !checkpoint.root.entries().empty())
        return {{"", checkpoint.root.toStateDict(), checkpoint.root}};
    return Search().run(checkpoint.root);
}

WeightSet chooseWeights(const Checkpoint& checkpoint, const std::optional<std::string>& location) {
    std::vector<WeightSet> sets = findWeightSets(checkpoint);
    const std::string file = checkpoint.path.string();
    if (sets.empty())
        throw Error(file, " holds no weights",
                    isOptimizer(checkpoint.root) ? ", only an optimizer's state. Open the model's file instead."
                                                 : concat(", only ", summary(checkpoint.root), '.'));
    if (!location && sets.size() == 1)
        return std::move(sets.front());

    std::vector<std::string> choices;
    for (WeightSet& set : sets) {
        const std::string name = set.location.empty() ? "." : set.location;
        if (location == name || location == set.location)
            return std::move(set);
        choices.push_back(concat(inQuotes(name), " (", counted(std::ssize(set.tensors), "tensor"), ')'));
    }
    throw OptionError(
        concat(file,
               location ? " has no weights at " + inQuotes(*location) + ", only " : " holds several sets of weights: ",
               listed(choices, 30), '.'),
        "Choose one with --weights.");
}

} // namespace cairn
