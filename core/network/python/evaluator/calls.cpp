#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

/// Where the known library stops, the real one may go on or raise something else, so the source must not catch that.
/// Only the built-in types and the lookups of layers raise just as Python does. The others get the class "?".
bool mayRaiseWrongly(const Function& function) {
    const Namespace& module = *function.outer->module;
    return module.isKnown && !module.path.starts_with("builtin_") && module.path != "torch/nn/_containers.py" &&
           function.node->text != "__getattr__";
}

} // namespace

Any Evaluator::call(Any callee, CallArguments arguments) {
    if (const Method* const method = callee.as<Method>()) {
        const Deeper deeper(*this);
        arguments.positional.insert(arguments.positional.begin(), method->self);
        return call(method->function, std::move(arguments));
    }
    if (const Function* const function = callee.as<Function>()) {
        if (!mayRaiseWrongly(*function) || (m_running && m_running->module->isKnown))
            return callFunction(*function, arguments, false);
        try {
            return callFunction(*function, arguments, false);
        } catch (PythonError& error) {
            error.raised = error.raised.empty() ? "" : "?";
            throw;
        }
    }
    if (const Native* const own = callee.as<Native>()) {
        const auto missing = std::ranges::find_if(arguments.positional, &Any::as<Unknown>);
        if (own->takesUnknown || missing == arguments.positional.end())
            return own->call(arguments);
        const Unknown& origin = *missing->as<Unknown>();
        return own->name == "len" && !origin.name.empty() && origin.role == Unknown::Role::Part
                   ? renamed(origin, "len_" + origin.name)
                   : *missing;
    }
    if (Class* const type = callee.as<Class>())
        return instantiate(type, std::move(arguments));
    if (const Unknown* const missing = callee.as<Unknown>())
        return callUnknown(*missing, arguments);
    const Deeper deeper(*this);
    if (const std::optional<Any> method = specialMethod(callee, "__call__"))
        return call(*method, std::move(arguments));
    raise("TypeError", "a ", typeOf(callee)->name, " cannot be called.");
}

Any Evaluator::callMethod(Any owner, std::string_view name, std::vector<Any> arguments) {
    return call(attribute(owner, name), {std::move(arguments)});
}

Mapping* Evaluator::constructorArguments(Any instance) {
    Mapping* const all = make<Mapping>();
    for (const Scope* scope = m_running; scope; scope = scope->caller) {
        const Node& function = *scope->function->node;
        if (function.text != "__init__" || scope->names->items().empty() || scope->names->items()[0].value != instance)
            continue;
        for (const Node& parameter : function[0].from(1)) {
            const Any* const value =
                scope->names->find(parameter.text.substr(parameter.text.starts_with("**") ? 2 : 0));
            if (value && parameter.text.starts_with("**"))
                callMethod(all, "update", {*value});
            else if (value)
                setName(*all, parameter.text, *value);
        }
    }
    return all;
}

bool Evaluator::holdsTensors(Any value) {
    const Deeper deeper(*this);
    if (Instance* const instance = value.as<Instance>())
        return instance->tensor || instance->attributes.find("_modules");
    return value.as<List>() &&
           std::ranges::any_of(value.as<List>()->items, [this](Any member) { return holdsTensors(member); });
}

Any Evaluator::callUnknown(const Unknown& callee, const CallArguments& arguments) {
    // In a network it may change them in place, whatever becomes of its result. Making an optimizer does not.
    if (!m_isInScript && !callee.name.starts_with("torch.optim.") &&
        (std::ranges::any_of(arguments.positional, [this](Any one) { return holdsTensors(one); }) ||
         std::ranges::any_of(arguments.keywords, [this](auto& one) { return holdsTensors(one.second); }))) {
        PythonError error(callee.line > 0 ? callee.line : m_line, callee.reason);
        error.needed = callee.role == Unknown::Role::Argument ? callee.name : "";
        throw error;
    }
    return renamed(callee, "");
}

Any Evaluator::instantiate(Class* type, CallArguments arguments) {
    for (const Any argument :
         type->name == "Sequential" && type->module->isKnown ? arguments.positional : std::vector<Any>())
        needed(argument);
    if (type->make)
        return call(type->make, std::move(arguments));
    if (const Any* const maker = findInClass(type, "__new__")) {
        if (!type->module->isKnown && !findInClass(type, "_is_enumeration"))
            refuse("Cairn cannot follow a class with a __new__ of its own.");
        arguments.positional.insert(arguments.positional.begin(), type);
        return call(*maker, std::move(arguments));
    }
    Instance* const instance = make<Instance>();
    instance->type = type;
    instance->arguments = arguments;
    instance->line = m_line;
    spend(arguments.positional.size() + 2 * arguments.keywords.size());
    call(attribute(instance, "__init__"), std::move(arguments));
    return instance;
}

void Evaluator::bindParameters(const Function& function, CallArguments& arguments, Mapping& names) {
    const std::vector<Node>& parameters = (*function.node)[0].children;
    const std::string& name =
        function.owner && function.node->text == "__init__" ? function.owner->name : function.node->text;
    auto& [positional, keywords] = arguments;
    spend(parameters.size() * (1 + keywords.size()));
    std::size_t taken = 0;
    bool isPastStar = false;
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        const std::string& own = parameters[at].text;
        if (own.starts_with("**")) {
            Mapping* const rest = make<Mapping>();
            for (const auto& [keyword, value] : std::exchange(keywords, {}))
                setName(*rest, keyword, value);
            names.set(own.substr(2), rest);
        } else if (own.starts_with('*')) {
            isPastStar = true;
            if (own != "*")
                names.set(
                    own.substr(1),
                    tuple({positional.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken, positional.size())),
                           positional.end()}));
        } else if (own != "/") {
            const auto keyword = std::ranges::find(keywords, own, &std::pair<std::string, Any>::first);
            if (!isPastStar && taken < positional.size()) {
                if (keyword != keywords.end())
                    raise("TypeError", name, " gets two values for ", own, '.');
                names.set(own, positional[taken++]);
            } else if (keyword != keywords.end()) {
                names.set(own, keyword->second);
                keywords.erase(keyword);
            } else if (function.defaults[at]) {
                names.set(own, *function.defaults[at]);
            } else {
                raise("TypeError", name, " gets no value for ", own, '.');
            }
        }
    }
    // The known library lacks rare arguments, and the source must not catch that as if it were Python's doing.
    if (function.outer->module->isKnown && (taken < positional.size() || !keywords.empty()))
        refuse("Cairn does not know ", name, " with ",
               keywords.empty() ? "so many arguments" : "the argument " + keywords[0].first, '.');
    if (taken < positional.size())
        raise("TypeError", name, " gets too many arguments.");
    if (!keywords.empty())
        raise("TypeError", name, " has no argument ", inQuotes(keywords[0].first), '.');
}

Any Evaluator::callFunction(const Function& function, CallArguments& arguments, bool isScript) {
    const Deeper deeper(*this);
    Namespace* const module = function.outer->module;
    const auto scope = std::make_shared<Scope>(Scope{
        .module = module, .outer = function.outer, .function = &function, .caller = m_running, .isScript = isScript});
    scope->names = (scope->ownNames = std::make_unique<Mapping>()).get();
    bindParameters(function, arguments, *scope->names);
    const Temporarily running(m_running, scope.get());
    const Temporarily line(m_line, m_line);
    const Temporarily script(m_isInScript, module->isKnown ? m_isInScript : isScript);
    const Node& body = (*function.node)[1];
    if (!function.yields) {
        spend(function.node->written.size() / 64);
        function.yields = holds(body, Node::Kind::Yield);
    }
    if (*function.yields)
        scope->result = list({}, List::Form::Iterator);
    if (body.kind == Node::Kind::Block)
        executeBlock(body, scope);
    else
        execute(body, scope);
    return scope->result;
}

} // namespace cairn::python
