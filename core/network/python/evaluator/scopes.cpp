#include "core/network/python/evaluator/evaluator.h"

#include <algorithm>

namespace cairn::python {

std::shared_ptr<Scope> Evaluator::topScope(Namespace* module, bool isScript) {
    return std::make_shared<Scope>(Scope{.names = &module->names, .module = module, .isScript = isScript});
}

Any Evaluator::lookUp(const std::string& name, const Scope& scope) {
    for (const Scope* next = &scope; next; next = next->outer.get())
        if (const Any* const found = next->names->find(name))
            return resolved(*found);
    if (const Any* const builtin = m_builtins.find(name))
        return *builtin;
    if (const Any* const written = knownModule("builtin_functions")->names.find(name);
        written && !written->as<Import>())
        return *written;
    // A class that is pasted, or a cell of a notebook, comes without its imports.
    static const std::map<std::string, std::string> usual{
        {"torch", "torch"}, {"nn", "torch.nn"}, {"F", "torch.nn.functional"},
        {"math", "math"},   {"np", "numpy"},    {"argparse", "argparse"}};
    if (usual.contains(name))
        return importModule(m_primitives, usual.at(name));
    return renamed(*unknown("", concat("Cairn finds no value for ", name, " in the source.")), name);
}

Mapping& Evaluator::homeOf(const std::string& name, Scope& scope) {
    for (const Node* declaration : scope.declarations) {
        if (std::ranges::count(declaration->children, name, &Node::text) == 0)
            continue;
        for (Scope* next = scope.outer.get(); next && declaration->kind == Node::Kind::Nonlocal;
             next = next->outer.get())
            if (next->names->find(name))
                return *next->names;
        return scope.module->names;
    }
    return *scope.names;
}

Any Evaluator::renamed(const Unknown& origin, const std::string& name) {
    if (const Any* const value = origin.role == Unknown::Role::Result ? nullptr : given.find(name)) {
        usedGiven.push_back(name);
        return *value;
    }
    Unknown* const made = unknown(origin.role == Unknown::Role::Result ? origin.name : name, origin.reason);
    made->role = origin.role;
    made->line = origin.line;
    return made;
}

void Evaluator::setName(Mapping& names, std::string_view name, Any value) {
    if (onNumberChanged)
        if (const Any* const old = names.find(name); old && old->isNumber() && *old != value)
            onNumberChanged(names, name);
    spend(1 + name.size() / bytesPerStep);
    names.set(name, value);
}

void Evaluator::bind(const std::string& name, Any value, Scope& scope) {
    Mapping& home = homeOf(name, scope);
    const bool isGlobal = &home == &scope.module->names;
    if (scope.module->isKnown || !(isGlobal || (scope.isScript && value.as<Unknown>())))
        return home.set(name, value);
    // A script's unknown is asked for by its own name, whatever it was worked out from.
    const Unknown* const missing = value.as<Unknown>();
    setName(home, name, missing ? renamed(*missing, name) : given.find(name) ? renamed({}, name) : value);
}

void Evaluator::assign(const Node& target, Any value, const ScopePointer& scope) {
    using Kind = Node::Kind;
    if (target.kind == Kind::Name)
        return bind(target.text, value, *scope);
    // As in `args.classes = len(names)`.
    if (const Unknown* const missing = value.as<Unknown>();
        missing && scope->isScript && !target.children.empty() && target[0].kind == Kind::Name) {
        const std::string* const key =
            target.kind == Kind::Subscript ? target[1].constant.getIf<std::string>() : nullptr;
        if (key || target.kind == Kind::Attribute)
            value = renamed(*missing, concat(target[0].text, '.', key ? *key : target.text));
    }
    if (target.kind == Kind::Attribute)
        return setAttribute(evaluate(target[0], scope), target.text, value);
    if (target.kind == Kind::Subscript) {
        const Any owner = evaluate(target[0], scope);
        return setItem(owner, evaluate(target[1], scope), value);
    }
    if (target.kind != Kind::Tuple && target.kind != Kind::List)
        raise("SyntaxError", "nothing can be assigned to ", inQuotes(target.written), '.');
    const std::vector<Node>& parts = target.children;
    if (const Unknown* const missing = value.as<Unknown>()) {
        for (const Node& part : parts)
            assign(part.kind == Kind::Starred ? part[0] : part,
                   missing->name.empty() || scope->module->isKnown || missing->role != Unknown::Role::Part
                       ? value
                       : renamed(*missing, concat(missing->name, '_', &part - parts.data())),
                   scope);
        return;
    }
    const std::vector<Any> items = itemsOf(value);
    const std::ptrdiff_t spare = std::ssize(items) - std::ssize(parts);
    if (std::ranges::count(parts, Kind::Starred, &Node::kind) == 1 ? spare < -1 : spare != 0)
        raise("ValueError", items.size(), " values cannot be unpacked into ", inQuotes(target.written), '.');
    auto next = items.begin();
    for (const Node& part : parts) {
        if (part.kind != Kind::Starred) {
            assign(part, *next++, scope);
        } else if (next + spare + 1 <= items.end()) {
            assign(part[0], list({next, next + spare + 1}), scope);
            next += spare + 1;
        }
    }
}

} // namespace cairn::python
