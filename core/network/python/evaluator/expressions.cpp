#include "core/network/python/evaluator/evaluator.h"

#include <algorithm>

namespace cairn::python {
namespace {

using Kind = Node::Kind;
using Form = List::Form;

/// A constructor may change a list that it is given, and the call is to be made again as it was.
CallArguments snapshotOf(Evaluator& python, CallArguments arguments) {
    constexpr std::size_t longestKept = 1000;
    const auto keep = [&](Any& value) {
        if (const List* const items = value.as<List>();
            items && items->form == Form::List && items->items.size() <= longestKept)
            value = python.list(items->items);
        else if (value.as<Mapping>() && value.as<Mapping>()->items().size() <= longestKept)
            value = python.callMethod(value, "copy");
    };
    std::ranges::for_each(arguments.positional, keep);
    for (auto& [name, value] : arguments.keywords)
        keep(value);
    return arguments;
}

} // namespace

Any Evaluator::evaluate(const Node& node, const ScopePointer& scope) {
    const Deeper deeper(*this);
    const Any value = evaluateNode(node, scope);
    return value.object() && value.object()->spoiled ? value.object()->spoiled : value;
}

Any Evaluator::evaluateNode(const Node& node, const ScopePointer& scope) {
    const auto part = [&](std::size_t index) { return evaluate(node[index], scope); };
    switch (node.kind) {
    case Kind::Absent:
        return {};
    case Kind::Constant:
        return fromValue(node.constant);
    case Kind::Ellipsis:
        return *m_builtins.find("Ellipsis");
    case Kind::Name:
        return lookUp(node.text, *scope);
    case Kind::FormatString:
        return evaluateFormatString(node, scope);
    case Kind::Tuple:
    case Kind::List:
    case Kind::Set:
        return list(argumentsOf(node.children, scope).positional, node.kind == Kind::Tuple  ? Form::Tuple
                                                                  : node.kind == Kind::List ? Form::List
                                                                                            : Form::Set);
    case Kind::Dict: {
        Mapping* const dict = make<Mapping>();
        for (const Node& entry : node.children)
            addEntry(dict, entry, scope);
        return dict;
    }
    case Kind::Attribute: {
        // What the library asks of an unknown is nothing that a user could give.
        const Any owner = part(0);
        return scope->module->isKnown && owner.as<Unknown>() ? owner : attribute(owner, node.text);
    }
    case Kind::Subscript: {
        const Any owner = part(0);
        return item(owner, part(1));
    }
    case Kind::Slice:
        return list({part(0), part(1), part(2)}, Form::Slice);
    case Kind::Call:
        return evaluateCall(node, scope);
    case Kind::Unary:
        return unary(node.text, part(0));
    case Kind::Binary: {
        const Any left = part(0);
        return binary(node.text, left, part(1));
    }
    case Kind::Logical: {
        const Any left = part(0);
        return left.as<Unknown>() || isTrue(left) == (node.text == "or") ? left : part(1);
    }
    case Kind::Compare:
        return evaluateComparison(node, scope);
    case Kind::IfElse: {
        const Any condition = part(0);
        return condition.as<Unknown>() ? condition : part(isTrue(condition) ? 1 : 2);
    }
    case Kind::Comprehension:
        return evaluateComprehension(node, scope);
    case Kind::Walrus: {
        const Any value = part(1);
        assign(node[0], value, scope);
        return value;
    }
    case Kind::Yield:
        for (const Any value : argumentsOf(node.children, scope).positional) {
            if (!scope->result.as<List>())
                refuse("Cairn cannot follow this yield.");
            scope->result.as<List>()->items.push_back(value);
        }
        return {};
    case Kind::Lambda:
        return defineFunction(node, scope);
    default:
        raise("SyntaxError", inQuotes(node.written), " cannot stand here.");
    }
}

void Evaluator::addEntry(Mapping* dict, const Node& entry, const ScopePointer& scope) {
    const Any first = evaluate(entry[0], scope);
    if (entry.kind == Kind::Pair)
        return setItem(dict, first, evaluate(entry[1], scope));
    for (const Any key : itemsOf(first))
        setItem(dict, key, item(first, key));
}

CallArguments Evaluator::argumentsOf(std::span<const Node> nodes, const ScopePointer& scope) {
    CallArguments arguments;
    arguments.positional.reserve(nodes.size() + 1);
    for (const Node& node : nodes) {
        if (node.kind == Kind::Keyword) {
            arguments.keywords.emplace_back(node.text, evaluate(node[0], scope));
        } else if (node.kind == Kind::Starred) {
            std::ranges::copy(itemsOf(evaluate(node[0], scope)), std::back_inserter(arguments.positional));
        } else if (node.kind == Kind::DoubleStarred) {
            const Any dict = evaluate(node[0], scope);
            for (const Any key : itemsOf(dict))
                arguments.keywords.emplace_back(textOf(key), item(dict, key));
        } else {
            arguments.positional.push_back(evaluate(node, scope));
        }
    }
    return arguments;
}

Any Evaluator::evaluateCall(const Node& node, const ScopePointer& scope) {
    if (node[0].kind == Kind::Name && node.children.size() == 1) {
        const Scope* method = scope.get();
        while (method && !(method->function && method->function->owner))
            method = method->outer.get();
        if (node[0].text == "super" && method && !method->names->items().empty())
            return call(*m_builtins.find("super"), {{method->function->owner, method->names->items()[0].value}});
        if (node[0].text == "globals") {
            Mapping* const names = make<Mapping>();
            for (const Mapping::Item& global : std::vector(scope->module->names.items()))
                setName(*names, global.name, resolved(global.value));
            return names;
        }
    }
    const Any callee = evaluate(node[0], scope);
    CallArguments arguments = argumentsOf(node.from(1), scope);
    if (scope->module->isKnown) {
        const Any result = call(callee, std::move(arguments));
        return callee.as<Unknown>() ? callee : result;
    }
    m_line = node.line;
    if (!scope->isScript)
        return call(callee, std::move(arguments));
    const Function* const function = callee.as<Function>();
    CallArguments copy = std::exchange(arguments, snapshotOf(*this, arguments));
    const std::size_t passedOver = m_passedOver;
    Any result;
    try {
        result = function && !function->outer->module->isKnown ? callFunction(*function, copy, true)
                                                               : call(callee, std::move(copy));
    } catch (const PythonError& error) {
        const Class* const type = callee.as<Class>();
        if (!type || std::ranges::count(type->lookupOrder, "Module", &Class::name) == 0 ||
            error.raised == "TypeError" || m_steps > m_stepLimit)
            throw;
        Unknown* const missing = unknown(error.needed, error.what());
        missing->line = error.line;
        missing->role = Unknown::Role::Result;
        result = missing;
        spend(300);
    }
    if (onScriptCall && (!function || passedOver == m_passedOver))
        onScriptCall(callee, arguments, result);
    return result;
}

Any Evaluator::evaluateComparison(const Node& node, const ScopePointer& scope) {
    Any left = evaluate(node[0], scope);
    Any result;
    for (const Node& link : node.from(1)) {
        const Any right = evaluate(link[0], scope);
        result = compare(link.text, std::exchange(left, right), right);
        if (&link != &node.children.back() && (result.as<Unknown>() || !isTrue(result)))
            break;
    }
    return result;
}

Any Evaluator::evaluateComprehension(const Node& node, const ScopePointer& scope) {
    const auto inner = std::make_shared<Scope>(Scope{.module = scope->module, .outer = scope});
    inner->names = (inner->ownNames = std::make_unique<Mapping>()).get();
    Mapping* const dict = node[0].kind == Kind::Pair ? make<Mapping>() : nullptr;
    std::vector<Any> items;
    Any missing;
    const std::function<void(std::size_t)> run = [&](std::size_t at) {
        if (at == node.children.size())
            return dict ? addEntry(dict, node[0], inner) : items.push_back(evaluate(node[0], inner));
        const Deeper deeper(*this);
        const Node& clause = node[at];
        const Any value = evaluate(clause.children.back(), inner);
        if (value.as<Unknown>()) {
            missing = value;
        } else if (clause.kind == Kind::For) {
            for (const Any member : itemsOf(value)) {
                assign(clause[0], member, inner);
                run(at + 1);
            }
        } else if (isTrue(value)) {
            run(at + 1);
        }
    };
    run(1);
    // Its element may have done more than make a value.
    if (!missing.isNone())
        return m_isInScript ? missing : needed(missing);
    if (dict)
        return dict;
    return list(std::move(items), node.text == "[" ? Form::List : node.text == "{" ? Form::Set : Form::Iterator);
}

Any Evaluator::evaluateFormatString(const Node& node, const ScopePointer& scope) {
    std::string whole;
    for (const Node& part : node.children) {
        const std::optional<std::string> shown =
            part.kind == Kind::Constant ? part.constant.text() : formatted(evaluate(part[0], scope), part.text);
        if (!shown)
            return textOrUnknown(shown);
        spend(shown->size() / 8);
        whole += *shown;
    }
    return text(std::move(whole));
}

} // namespace cairn::python
