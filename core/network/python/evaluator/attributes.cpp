#include "core/network/python/evaluator/evaluator.h"

#include <algorithm>
#include <array>

namespace cairn::python {

Class* Evaluator::builtinType(std::string_view name) {
    return m_builtins.find(name)->as<Class>();
}

Class* Evaluator::typeOf(Any value) {
    if (const Instance* const instance = value.as<Instance>())
        return instance->type;
    if (const List* const items = value.as<List>())
        return builtinType(std::array{"list", "tuple", "set", "range", "generator", "slice",
                                      "ellipsis"}[static_cast<std::size_t>(items->form)]);
    return builtinType(value.isNone()          ? "NoneType"
                       : value.isFlag()        ? "bool"
                       : value.isWhole()       ? "int"
                       : value.isNumber()      ? "float"
                       : value.as<Text>()      ? "str"
                       : value.as<Mapping>()   ? "dict"
                       : value.as<Class>()     ? "type"
                       : value.as<Namespace>() ? "ModuleType"
                                               : "FunctionType");
}

bool Evaluator::isInstance(Any value, Class* type) {
    const auto has = [&](std::string_view name) { return value.as<Instance>() && findInClass(typeOf(value), name); };
    return std::ranges::count(typeOf(value)->lookupOrder, type) > 0 || (type == builtinType("tuple") && has("_asdict"));
}

Any* Evaluator::findInClass(Class* type, std::string_view name, const Class* after) {
    for (Class* next : type->lookupOrder) {
        if (after) {
            after = next == after ? nullptr : after;
        } else if (Any* const found = next->attributes.find(name)) {
            return found;
        } else if (next->make && next->name != "object") {
            // The methods of the built-in types are written in Python.
            const Any* const methods = knownModule("builtin_methods")->names.find(next->name + "_methods");
            if (Any* const method = methods ? methods->as<Class>()->attributes.find(name) : nullptr)
                return method;
        }
    }
    return nullptr;
}

/// `self` is None where a member is read from its class.
Any Evaluator::bound(Any member, Any self, Class* type) {
    if (const std::optional<Any> get = specialMethod(member, "__get__"))
        return call(*get, {{self, type}});
    if (self.isNone() || !(member.as<Function>() || member.as<Native>()))
        return member;
    Method* const method = make<Method>();
    method->self = self;
    method->function = member;
    return method;
}

std::optional<Any> Evaluator::specialMethod(Any owner, std::string_view name) {
    const Any* const found = owner.as<Instance>() ? findInClass(owner.as<Instance>()->type, name) : nullptr;
    if (!found)
        return std::nullopt;
    const Deeper deeper(*this);
    return bound(*found, owner, owner.as<Instance>()->type);
}

std::optional<Any> Evaluator::attributeOfInstance(Instance* instance, std::string_view name) {
    if (const Any* const own = instance->attributes.find(name))
        return *own;
    if (name == "__dict__")
        return &instance->attributes;
    if (const Any* const shared = findInClass(instance->type, name))
        return bound(*shared, instance, instance->type);
    // What nn.Module's __getattr__ does, without an exception for each hasattr().
    for (const std::string_view registry : {"_parameters", "_buffers", "_modules"})
        if (const Any* const members = instance->attributes.find(registry); members && members->as<Mapping>())
            if (const Any* const member = members->as<Mapping>()->find(name))
                return *member;
    const std::optional<Any> fallback = specialMethod(instance, "__getattr__");
    try {
        return fallback ? std::optional(call(*fallback, {{text(std::string(name))}})) : std::nullopt;
    } catch (const PythonError& error) {
        if (error.raised != "AttributeError")
            throw;
        spend(500);
        return std::nullopt;
    }
}

std::optional<Any> Evaluator::findAttribute(Any owner, std::string_view name) {
    if (const Unknown* const missing = owner.as<Unknown>())
        return missing->name.empty() ? owner : renamed(*missing, concat(missing->name, '.', name));
    if (name == "__class__")
        return typeOf(owner);
    if (Instance* const instance = owner.as<Instance>())
        return attributeOfInstance(instance, name);
    if (Namespace* const module = owner.as<Namespace>())
        return name == "__dict__" ? &module->names : memberOf(module, name);
    const auto member = [&](Class* type, Any self, const Class* after) -> std::optional<Any> {
        const Any* const found = findInClass(type, name, after);
        return found ? std::optional(bound(*found, self, type)) : std::nullopt;
    };
    if (Class* const type = owner.as<Class>()) {
        if (name == "__name__" || name == "__qualname__")
            return text(type->name);
        if (name == "__mro__")
            return tuple({type->lookupOrder.begin(), type->lookupOrder.end()});
        return name == "__dict__" ? &type->attributes : member(type, {}, nullptr);
    }
    if (const Super* const above = owner.as<Super>())
        return above->self.as<Class>() ? member(above->self.as<Class>(), {}, above->after)
                                       : member(typeOf(above->self), above->self, above->after);
    if (Function* const function = owner.as<Function>()) {
        if (const Any* const own = function->attributes.find(name))
            return *own;
        return name == "__name__" ? std::optional(text(function->node->text)) : std::nullopt;
    }
    if (const Method* const method = owner.as<Method>())
        return name == "__self__" ? method->self : findAttribute(method->function, name);
    if (const List* const slice = owner.as<List>(); slice && slice->form == List::Form::Slice)
        if (name == "start" || name == "stop" || name == "step")
            return slice->items[name == "start" ? 0 : name == "stop" ? 1 : 2];
    if (const std::optional<Any> method = member(typeOf(owner), owner, nullptr))
        return method;
    // Python's types have methods that Cairn's lack.
    static constexpr std::array asked{"shape", "size",    "weight",   "bias",   "dtype",
                                      "data",  "forward", "__iter__", "__len__"};
    if (owner.isNone() || owner.as<Native>() || std::ranges::count(asked, name) > 0)
        return std::nullopt;
    refuse("Cairn does not know ", name, " of a ", typeOf(owner)->name, '.');
}

Any Evaluator::attribute(Any owner, std::string_view name) {
    if (const std::optional<Any> found = findAttribute(owner, name))
        return *found;
    raise("AttributeError", owner.as<Namespace>() ? owner.as<Namespace>()->path : typeOf(owner)->name, " has no ", name,
          '.');
}

void Evaluator::setAttribute(Any owner, std::string_view name, Any value, bool isPlain) {
    if (owner.as<Unknown>() && m_isInScript)
        return;
    Instance* const instance = needed(owner).as<Instance>();
    if (const Any* const own = instance && !isPlain ? findInClass(instance->type, "__setattr__") : nullptr;
        own && !own->as<Native>()) {
        call(*own, {{owner, text(std::string(name)), value}});
        return;
    }
    const Any* const shared = instance ? findInClass(instance->type, name) : nullptr;
    if (const std::optional<Any> set = shared ? specialMethod(*shared, "__set__") : std::nullopt) {
        call(*set, {{owner, value}});
        return;
    }
    if (owner.as<Class>() && name == "__name__" && !owner.as<Class>()->make)
        return void(owner.as<Class>()->name = textOf(value));
    Mapping* const names = instance                ? &instance->attributes
                           : owner.as<Class>()     ? &owner.as<Class>()->attributes
                           : owner.as<Function>()  ? &owner.as<Function>()->attributes
                           : owner.as<Namespace>() ? &owner.as<Namespace>()->names
                                                   : nullptr;
    if (!names || (owner.as<Class>() && owner.as<Class>()->make))
        raise("AttributeError", name, " cannot be set on a ", typeOf(owner)->name, '.');
    setName(*names, name, value);
}

} // namespace cairn::python
