#include "core/network/python/reading/script.h"

#include <algorithm>
#include <cmath>

namespace cairn::python {

Script::Script(const Source& source, std::span<const std::pair<std::string, std::string>> given)
    : m_source(source), m_python(source.trees(), source.script()), m_torch(m_python) {
    for (const auto& [name, value] : given)
        m_python.given.set(name, evaluate(value));
    m_python.onScriptCall = [this](Any callee, const CallArguments& arguments, Any result) {
        const Class* const type = callee.as<Class>();
        const bool isMeant = result.as<Unknown>() && type && result.as<Unknown>()->role == Unknown::Role::Result;
        if (isMeant || (TorchRuntime::isModule(result) && (type || callee.as<Function>())))
            m_ownCalls.push_back({callee, arguments, result.as<Instance>(), isMeant ? result.as<Unknown>()->line : 0});
    };
    m_main = m_python.runMain();
    m_python.onScriptCall = nullptr;
    m_python.renewSteps();
}

Any Script::evaluate(std::string_view expression) {
    auto& [text, node] = m_expressions.emplace_back(expression, Node());
    node = parseExpression(text);
    // Its line is not one of the source's.
    const std::function<void(Node&)> unnumber = [&](Node& part) {
        part.line = 0;
        std::ranges::for_each(part.children, unnumber);
    };
    unnumber(node);
    return m_python.evaluate(node, m_python.topScope(m_main ? m_main : m_python.make<Namespace>(), false));
}

std::optional<std::string> Script::nameOf(Any value) {
    const auto among = [&](const Namespace* module, std::string_view prefix) -> std::optional<std::string> {
        for (const auto& [name, member, key] : module->names.items())
            if (const Import* const link = member.as<Import>(); member == value || (link && link->found == value))
                return concat(prefix, name);
        return std::nullopt;
    };
    std::optional<std::string> name = among(m_main, "");
    Namespace* const layers = m_python.attribute(m_python.knownModule("torch"), "nn").as<Namespace>();
    name = name ? name : among(layers, "torch.nn.");
    name = name ? name : among(m_python.attribute(layers, "functional").as<Namespace>(), "torch.nn.functional.");
    return name ? name : among(m_python.knownModule("torch"), "torch.");
}

std::optional<std::string> Script::callOf(std::string_view name, const CallArguments& arguments) {
    std::vector<std::pair<std::string, Any>> all;
    all.reserve(arguments.positional.size() + arguments.keywords.size());
    for (const Any value : arguments.positional)
        all.emplace_back("", value);
    all.insert(all.end(), arguments.keywords.begin(), arguments.keywords.end());
    std::vector<std::string> parts;
    for (const auto& [keyword, value] : all) {
        const std::optional<std::string> part = sourceOf(value);
        if (!part)
            return std::nullopt;
        parts.push_back(concat(keyword, keyword.empty() ? "" : "=", *part));
    }
    return concat(name, '(', joined(parts), ')');
}

std::optional<std::string> Script::sourceOf(Any value) {
    const Evaluator::Deeper deeper(m_python);
    m_python.spend(200);
    if (!value.object() || value.as<Text>())
        return value.isNumber() && !std::isfinite(value.real()) ? concat("float('", value.real(), "')")
                                                                : m_python.show(value, true);
    if (const List* const items = value.as<List>(); items && items->form <= List::Form::Tuple) {
        const std::optional<std::string> inner = callOf("", {items->items});
        if (!inner || items->form == List::Form::Tuple)
            return inner && items->items.size() == 1 ? inner->substr(0, inner->size() - 1) + ",)" : inner;
        return concat('[', inner->substr(1, inner->size() - 2), ']');
    }
    if (value.as<Mapping>()) {
        const std::optional<std::string> entries = sourceOf(m_python.callMethod(value, "items"));
        return entries ? std::optional(concat("dict(", *entries, ')')) : nameOf(value);
    }
    Instance* const instance = value.as<Instance>();
    if (!instance || instance->tensor)
        return nameOf(value);
    if (instance->type->module->isKnown && instance->type->name == "device")
        return "torch.device('cpu')";
    if (instance->type->module->isKnown && instance->type->name == "SimpleNamespace") {
        CallArguments options;
        for (const auto& [name, member, key] : instance->attributes.items())
            if (!member.as<Unknown>())
                options.keywords.emplace_back(name, member);
        return callOf("argparse.Namespace", options);
    }
    // A module is made anew, so that its first weights follow from the seed. Settings may have changed since.
    if (const std::optional<std::string> name = nameOf(value); name && !TorchRuntime::isModule(value))
        return name;
    const std::optional<std::string> type = nameOf(instance->type);
    return type ? callOf(*type, instance->arguments) : std::nullopt;
}

} // namespace cairn::python
