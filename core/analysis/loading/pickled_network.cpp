#include "core/analysis/loading/pickled_network.h"

#include "core/base/dotted_path.h"
#include "core/matching/match.h"
#include "core/network/operations/catalog.h"

namespace cairn {
namespace {

/// A module keeps each constructor argument as an attribute of the same name, except for `bias`.
std::optional<Value> argumentOf(const Value& state, const std::string& name) {
    if (const Value* attribute = state.find(name))
        return *attribute;
    const Value* bias = state.at("_parameters").find("bias");
    const Value* weight = state.at("_parameters").find("weight");
    if (name == "bias" && weight && !weight->isNone())
        return bias && !bias->isNone();
    return std::nullopt;
}

Call callOf(const Value& module) {
    const Object* object = module.getIf<Object>();
    if (!object || !object->type.starts_with("torch.nn.modules."))
        throw Error("It is not one of PyTorch's own layers.");
    Call call{.name = splitKey(object->type).second};
    if (call.name == "Sequential") {
        for (const auto& [name, child] : object->state.at("_modules").entries()) {
            const bool isPosition = name.text() == std::to_string(call.children.size());
            call.children.push_back(callOf(child));
            call.children.back().label = isPosition ? "" : name.text();
        }
        return call;
    }
    for (const std::string& name : argumentNames(layerKindOf(call).signature))
        if (std::optional<Value> value = argumentOf(object->state, name))
            call.arguments.push_back({name, std::move(value)});
    return call;
}

} // namespace

std::optional<std::string> pickledNetwork(const Value& module) {
    try {
        const Call whole = callOf(module);
        return whole.name == "Sequential" ? std::optional(Network(formatCalls(whole.children)).text()) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace cairn
