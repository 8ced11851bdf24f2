#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

/// C3, as Python orders a class's bases. It is empty if they cannot be ordered.
std::optional<std::vector<Class*>> merged(std::vector<std::vector<Class*>> orders) {
    std::vector<Class*> order;
    while (std::erase_if(orders, [](const auto& one) { return one.empty(); }), !orders.empty()) {
        const auto next = std::ranges::find_if(orders, [&](const auto& one) {
            return std::ranges::none_of(
                orders, [&](const auto& other) { return std::count(other.begin() + 1, other.end(), one[0]) > 0; });
        });
        if (next == orders.end())
            return std::nullopt;
        order.push_back(next->front());
        for (std::vector<Class*>& one : orders)
            std::erase(one, order.back());
    }
    return order;
}

/// A class's own names are not in the scope of its methods.
std::shared_ptr<Scope> withoutClasses(std::shared_ptr<Scope> scope) {
    while (scope->defining)
        scope = scope->outer;
    return scope;
}

} // namespace

Any Evaluator::defineFunction(const Node& node, const ScopePointer& scope) {
    Function* const function = make<Function>();
    function->node = &node;
    function->outer = withoutClasses(scope);
    function->owner = scope->defining;
    // It keeps the scope alive.
    spend(scope->outer && !scope->defining ? 2 * scope->names->items().size() + 8 : 0);
    for (const Node& parameter : node[0].children)
        function->defaults.push_back(parameter[0] ? std::optional(evaluate(parameter[0], scope)) : std::nullopt);
    return function;
}

Any Evaluator::defineClass(const Node& node, const ScopePointer& scope) {
    constexpr std::size_t mostBases = 50;
    Class* const object = builtinType("object");
    std::vector<std::vector<Class*>> orders(1);
    for (const Any base : argumentsOf(node[0].children, scope).positional) {
        if (base.as<Unknown>())
            return base;
        if (!base.as<Class>() || (base.as<Class>()->make && base != Any(object)))
            refuse("Cairn cannot follow a class that is built on ", show(base).value_or("this"), '.');
        orders.back().push_back(base.as<Class>());
        orders.insert(orders.end() - 1, base.as<Class>()->lookupOrder);
        if (orders.size() + base.as<Class>()->lookupOrder.size() > mostBases)
            refuse("A class can be built on at most ", mostBases, " others.");
        spend(orders.size() * base.as<Class>()->lookupOrder.size());
    }
    orders.push_back({object});
    const std::optional<std::vector<Class*>> order = merged(orders);
    if (!order)
        raise("TypeError", "the bases of ", node.text, " cannot be put in order.");

    Class* const type = make<Class>();
    type->name = node.text;
    type->module = scope->module;
    type->lookupOrder = *order;
    type->lookupOrder.insert(type->lookupOrder.begin(), type);
    type->attributes.set("__annotations__", make<Mapping>());
    executeBlock(
        node[1],
        std::make_shared<Scope>(Scope{
            .names = &type->attributes, .module = scope->module, .outer = withoutClasses(scope), .defining = type}));
    if (const Any* const hook = findInClass(type, "__init_subclass__", type))
        call(*hook, {{type}});
    return type;
}

Any Evaluator::decorated(Any value, const Node& definition, const ScopePointer& scope) {
    // These only list a function or adapt its old arguments, with machinery that is not worth following.
    static const Names passedOver{"register_model", "handle_legacy_interface", "abstractmethod", "register_module"};
    for (std::size_t at = definition.children.size(); at-- > 2;) {
        const Node& decorator = definition[at];
        if (!passedOver.contains((decorator.kind == Node::Kind::Call ? decorator[0] : decorator).text))
            value = call(evaluate(decorator, scope), {{value}});
    }
    return value;
}

} // namespace cairn::python
