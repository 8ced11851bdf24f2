#include "core/fine_tuning/python_run/foreign_optimizer.h"

#include "core/base/lists.h"
#include "core/checkpoint/tree.h"
#include "core/train/optimizer_settings.h"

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
            if (key.text() != "params" && key.text() != "param_names" && key.text() != "name" &&
                !(groups[0].at(key.text()) == value))
                throw Error("Its ", groups.size(), " parameter groups differ in ", key.text(),
                            ", and Cairn trains every parameter alike.");
    return groups[0];
}

std::string familyOf(const Value& group) {
    for (const auto& [mark, name] : {std::pair{"amsgrad", "Adam"},
                                     {"dampening", "SGD"},
                                     {"centered", "RMSprop"},
                                     {"lr_decay", "Adagrad"},
                                     {"rho", "Adadelta"}})
        if (group.find(mark))
            return name;
    throw Error("It is of a kind that Cairn does not have.");
}

/// Until PyTorch 2.6, Adam and AdamW wrote the same state. They differ only in how they decay the weights.
bool isAdamW(const Value& group, const std::string& given, const ScriptFacts& facts) {
    if (const Value* decoupled = group.find("decoupled_weight_decay"))
        return decoupled->flag();
    if (!facts.optimizer.empty())
        return facts.optimizer == "AdamW";
    const Arguments named = OptimizerSettings(given).arguments;
    const double decay = group.at("weight_decay").number();
    // Adam is also what an experiment has by default, so it is an answer only with a decay.
    if (named.name() == "AdamW" || (named.name() == "Adam" && named.number("weight_decay") > 0))
        return named.flag("decoupled_weight_decay");
    if (decay == 0)
        return false;
    throw ScriptUnclear(concat("The file's optimizer has a weight decay of ", decay,
                               ", and does not show whether it is Adam or AdamW, which apply that differently."),
                        "Pass --optimizer-is Adam or --optimizer-is AdamW.",
                        {choiceOf("It is Adam", facts, &ScriptFacts::optimizer, "Adam"),
                         choiceOf("It is AdamW", facts, &ScriptFacts::optimizer, "AdamW")});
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

void requireOnly(const Value& dict, const std::vector<std::string>& known) {
    std::vector<std::string> strange;
    for (const auto& [key, value] : dict.entries())
        if (!value.isNone() && std::ranges::count(known, keyText(key)) == 0)
            strange.push_back(keyText(key));
    if (!strange.empty())
        throw Error("It is of a kind that Cairn does not have, with ", listed(strange, 4), '.');
}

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

std::string optimizerTextOf(const Value& state, const std::string& given, const ScriptFacts& facts) {
    const Value& group = onlyGroupSettings(state);
    Call call{.name = familyOf(group)};
    std::vector<std::string> settings = argumentNames(kindCalled(optimizerCatalog(), call, "optimizer").signature);
    for (const std::string& name : settings) {
        const Value* value = name == "lr" && group.find("initial_lr") ? group.find("initial_lr") : group.find(name);
        if (value && !value->isNone())
            call.arguments.push_back({name, value->getIf<Array>() ? Value(value->number()) : *value});
    }
    // What schedulers and scripts add to a group, and the optimizer never reads.
    extend(settings, {"params", "param_names", "name", "initial_lr", "max_lr", "min_lr", "max_momentum",
                      "base_momentum", "swa_lr"});
    requireOnly(group, settings);
    requireOnly(state, {"state", "param_groups"});
    OptimizerSettings known(formatCall(call));
    if (known.countsSteps)
        known.stateNames.emplace_back("step");
    for (const auto& [id, own] : state.at("state").entries())
        requireOnly(own, known.stateNames);
    if (call.name == "Adam" && isAdamW(group, given, facts))
        call.name = "AdamW";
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
