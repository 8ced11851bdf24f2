#include "core/analysis/python_run/foreign_optimizer.h"

#include "core/checkpoint/tree.h"
#include "core/train/optimizer.h"

#include <algorithm>
#include <map>
#include <set>

namespace cairn {
namespace {

bool isOptimizerState(const Value& value) {
    return value.find("state") && value.find("param_groups");
}

const Value& onlyGroupSettings(const Value& state) {
    const std::vector<Value>& groups = state.at("param_groups").items();
    if (groups.empty())
        throw Error("It has no parameter group.");
    for (const Value& group : groups)
        for (const auto& [key, value] : group.entries())
            if (key.text() != "params" && key.text() != "param_names" && !(groups[0].at(key.text()) == value))
                throw Error("Its ", groups.size(), " parameter groups differ in ", key.text(),
                            ", and Cairn trains every parameter alike.");
    return groups[0];
}

std::string kindOf(const Value& group, const std::string& given) {
    if (group.find("betas") && group.find("amsgrad")) {
        const Value* decoupled = group.find("decoupled_weight_decay");
        return (decoupled ? decoupled->flag() : parseCall(given, "optimizer").name == "AdamW") ? "AdamW" : "Adam";
    }
    for (const auto& [mark, name] :
         {std::pair{"nesterov", "SGD"}, {"centered", "RMSprop"}, {"lr_decay", "Adagrad"}, {"rho", "Adadelta"}})
        if (group.find(mark))
            return name;
    throw Error("It is of a kind that Cairn does not have.");
}

/// The state of one of the optimizer's parameters, and the shape that gives away.
struct Held {
    Value state;
    std::optional<Shape> shape;
};

std::vector<Held> heldInOrder(const Value& state, const std::string& slot) {
    std::map<std::int64_t, Value> byId;
    for (const auto& [id, own] : state.at("state").entries())
        byId[id.integer()] = own;
    std::vector<Held> held;
    for (const Value& group : state.at("param_groups").items()) {
        for (const Value& id : group.at("params").items()) {
            const Value own = byId.contains(id.integer()) ? byId.at(id.integer()) : Value();
            const Value* tensor = own.find(slot);
            held.push_back({own, tensor && !tensor->isNone() ? std::optional(tensor->array().shape()) : std::nullopt});
        }
    }
    return held;
}

bool bearsOut(const std::vector<Held>& held, const std::vector<std::string>& keys, const std::vector<Entry>& all) {
    return std::ranges::equal(held, keys, [&](const Held& one, const std::string& key) {
        const auto entry = std::ranges::find(all, key, &Entry::key);
        return !one.shape || (entry != all.end() && entry->shape == *one.shape);
    });
}

/// The key of each held state's owner.
std::vector<std::string> ownersOf(const Value& state, const std::vector<Held>& held, const ParameterOrders& orders) {
    const std::vector<Value>& groups = state.at("param_groups").items();
    std::vector<std::string> named;
    for (const Value& group : groups)
        if (const Value* names = group.find("param_names"))
            for (const Value& name : names->items())
                named.push_back(name.text());
    if (bearsOut(held, named, orders.all))
        return named;
    // Several groups take the parameters out of order, so there a position says nothing.
    if (groups.size() == 1)
        for (const auto* keys : {&orders.inFile, &orders.learning})
            if (bearsOut(held, *keys, orders.all))
                return *keys;

    std::vector<std::string> owners;
    for (const Held& one : held) {
        const auto fits = [&](const Entry& entry) { return entry.shape == one.shape; };
        const auto count = std::ranges::count_if(orders.all, fits);
        if (one.shape && count != 1)
            throw Error(
                "Its parameters are not listed in the network's order, and ", count == 0 ? "none" : "more than one",
                " of the network's has the shape ", formatShape(*one.shape),
                ", so there is no telling whose state that is. If some layers were frozen, name them in train.freeze.");
        owners.push_back(one.shape ? std::ranges::find_if(orders.all, fits)->key : "");
    }
    return owners;
}

} // namespace

std::vector<Value> findOptimizerStates(const Value& root) {
    if (isOptimizerState(root))
        return {root};
    std::vector<Value> found;
    for (const auto& [key, value] : childrenOf(root))
        for (const Value& item : value.getIf<Sequence>() ? value.items() : std::vector{value})
            if (isOptimizerState(item))
                found.push_back(item);
    return found;
}

std::string optimizerTextOf(const Value& state, const std::string& given) {
    const Value& group = onlyGroupSettings(state);
    Call call{.name = kindOf(group, given)};
    for (const std::string& name : argumentNames(kindCalled(optimizerCatalog(), call, "optimizer").signature)) {
        const Value* value = name == "lr" && group.find("initial_lr") ? group.find("initial_lr") : group.find(name);
        if (value && !value->isNone())
            call.arguments.push_back({name, value->getIf<Array>() ? Value(value->number()) : *value});
    }
    return OptimizerSettings(formatCall(call)).text();
}

std::optional<std::int64_t> stepsTaken(const Value& state) {
    std::optional<std::int64_t> most;
    for (const auto& [id, own] : state.at("state").entries())
        if (const Value* step = own.find("step"); step && step->isNumber())
            most = std::max(most.value_or(0), step->integer());
    return most;
}

Value mapOptimizerState(const Value& state, const std::vector<std::string>& stateNames, const ParameterOrders& orders) {
    Dict mapped;
    if (stateNames.empty() || state.at("state").entries().empty())
        return mapped;
    const std::vector<Held> held = heldInOrder(state, stateNames[0]);
    const std::vector<std::string> owners = ownersOf(state, held, orders);
    std::set<std::int64_t> steps;
    std::vector<std::string> without;
    for (const std::string& key : orders.learning) {
        const std::size_t position = std::ranges::find(owners, key) - owners.begin();
        if (position == owners.size() || !held[position].shape) {
            without.push_back(key);
            continue;
        }
        const Value& own = held[position].state;
        for (const std::string& slot : stateNames)
            if (own.at(slot).array().shape() != held[position].shape)
                throw Error("Its tensors for ", key, " differ in shape.");
        steps.insert(own.find("step") ? own.at("step").integer() : 0);
        mapped.entries.emplace_back(std::ranges::find(orders.all, key, &Entry::key) - orders.all.begin(), own);
    }
    if (!without.empty())
        throw Error("It has no state for ", listed(without, 4), ". If those were frozen, name them in train.freeze.");
    if (steps.size() > 1)
        throw Error("Its parameters have taken different numbers of steps.");
    return mapped;
}

} // namespace cairn
