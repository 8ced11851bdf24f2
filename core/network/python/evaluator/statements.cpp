#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/reporting_calls.h"
#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

using Kind = Node::Kind;

/// Whether a block can do no more than print, or stop the program.
bool onlyChecks(const Node& block) {
    return std::ranges::all_of(block.children, [](const Node& statement) {
        return statement.kind == Kind::Raise || statement.kind == Kind::Assert || onlyReports(statement);
    });
}

bool catches(const Node& types, const std::string& raised) {
    if (types.kind == Kind::Tuple)
        return std::ranges::any_of(types.children, [&](const Node& type) { return catches(type, raised); });
    return !types || types.text == raised || types.text == "Exception" || types.text == "BaseException" ||
           (types.text == "ArithmeticError" && raised == "ZeroDivisionError") ||
           (types.text == "LookupError" && (raised == "KeyError" || raised == "IndexError"));
}

} // namespace

Evaluator::Flow Evaluator::executeBlock(const Node& block, const ScopePointer& scope) {
    for (const Node& statement : block.children)
        if (const Flow flow = scope->isScript ? executeInScript(statement, scope) : execute(statement, scope);
            flow != Flow::Next)
            return flow;
    return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const Node& node, const ScopePointer& scope) {
    const Deeper deeper(*this);
    if (!scope->module->isKnown)
        m_line = node.line;
    switch (node.kind) {
    case Kind::Assign: {
        const Any value = evaluate(node.children.back(), scope);
        for (const Node& target : node.from(0).first(node.children.size() - 1))
            assign(target, value, scope);
        break;
    }
    case Kind::Annotated:
        if (scope->defining)
            scope->names->find("__annotations__")->as<Mapping>()->set(node[0].text, {});
        if (node[1])
            assign(node[0], evaluate(node[1], scope), scope);
        break;
    case Kind::Augment:
        executeAugment(node, scope);
        break;
    case Kind::If:
        return executeIf(node, scope);
    case Kind::While:
    case Kind::For:
        return executeLoop(node, scope);
    case Kind::Try:
        return executeTry(node, scope);
    case Kind::With:
        return executeWith(node, scope);
    case Kind::Return:
        // A script's function has an unknown result once a return has been passed over. A generator's is its list.
        if (const Any value = evaluate(node[0], scope); scope->result.isNone())
            scope->result = value;
        return Flow::Return;
    case Kind::Break:
        return Flow::Break;
    case Kind::Continue:
        return Flow::Continue;
    case Kind::Function:
        bind(node.text, decorated(defineFunction(node, scope), node, scope), *scope);
        break;
    case Kind::Class:
        bind(node.text, decorated(defineClass(node, scope), node, scope), *scope);
        break;
    case Kind::Import:
    case Kind::ImportFrom:
        runImport(node, scope);
        break;
    case Kind::Global:
    case Kind::Nonlocal:
        if (std::ranges::count(scope->declarations, &node) == 0)
            scope->declarations.push_back(&node);
        break;
    case Kind::Assert:
        // Only what is known to fail counts.
        if (const Any condition = evaluate(node[0], scope);
            !condition.as<Unknown>() && !condition.as<Instance>() && !isTrue(condition))
            raise("AssertionError", node[1] ? show(evaluate(node[1], scope)).value_or(std::string(node[0].written))
                                            : concat(inQuotes(node[0].written), " does not hold."));
        break;
    case Kind::Raise:
        executeRaise(node, scope);
    case Kind::Delete:
        executeDelete(node[0], scope);
        break;
    case Kind::Unreadable:
        refuse("Cairn cannot read this statement: ", node.text, '.');
    default:
        if (!onlyReports(node))
            evaluate(node, scope);
    }
    return Flow::Next;
}

Evaluator::Flow Evaluator::executeIf(const Node& node, const ScopePointer& scope) {
    bool isMet = false;
    try {
        isMet = isTrue(evaluate(node[0], scope));
    } catch (const PythonError& error) {
        // `if torch.isnan(x).any(): print(...)` changes no output.
        if (!error.raised.empty() || m_steps > m_stepLimit || !onlyChecks(node[1]) || !onlyChecks(node[2]))
            throw;
        return Flow::Next;
    }
    return executeBlock(node[isMet ? 1 : 2], scope);
}

Evaluator::Flow Evaluator::executeLoop(const Node& node, const ScopePointer& scope) {
    const bool isFor = node.kind == Kind::For;
    List* over = nullptr;
    if (isFor) {
        const Any iterable = evaluate(node[1], scope);
        // A list may grow as the loop goes, and an iterator is left where the loop breaks.
        over = iterable.as<List>() ? iterable.as<List>() : list(itemsOf(iterable));
    }
    std::size_t count = 0;
    std::size_t& place = isFor && over->form == List::Form::Iterator ? over->given : count;
    while (isFor ? place < over->items.size() : isTrue(evaluate(node[0], scope))) {
        spend();
        if (isFor)
            assign(node[0], over->items[place++], scope);
        const Flow flow = executeBlock(node[isFor ? 2 : 1], scope);
        if (flow == Flow::Break || flow == Flow::Return)
            return flow == Flow::Break ? Flow::Next : flow;
    }
    return executeBlock(node.children.back(), scope);
}

Evaluator::Flow Evaluator::executeTry(const Node& node, const ScopePointer& scope) {
    Flow flow = Flow::Next;
    bool isCaught = false;
    try {
        const Temporarily strictly(scope->isScript, scope->isScript && node.children.size() == 3);
        flow = executeBlock(node[0], scope);
        // What the handlers do depends on whether the library is installed.
        for (const Node& statement : node[0].children) {
            const bool imports = statement.kind == Kind::Import || statement.kind == Kind::ImportFrom;
            if (imports && node.children.size() > 3)
                for (const Node* name : changesOf(statement))
                    if (rootName(*name) != "*")
                        needed(lookUp(rootName(*name), *scope));
        }
    } catch (const PythonError& error) {
        const auto handler =
            std::ranges::find_if(node.from(3), [&](const Node& one) { return catches(one[0], error.raised); });
        if (error.raised.empty() || error.raised == "?")
            throw;
        if (handler == node.from(3).end()) {
            if (const Flow last = executeBlock(node[2], scope); last != Flow::Next)
                return last;
            throw;
        }
        // An exception is dear, and a loop of them must meet the limit as soon as any other.
        spend(500);
        if ((*handler)[1])
            assign((*handler)[1], unknown("", "Cairn does not look inside an exception."), scope);
        flow = executeBlock((*handler)[2], scope);
        isCaught = true;
    }
    if (!isCaught && flow == Flow::Next)
        flow = executeBlock(node[1], scope);
    const Flow last = executeBlock(node[2], scope);
    return last == Flow::Next ? flow : last;
}

Evaluator::Flow Evaluator::executeWith(const Node& node, const ScopePointer& scope) {
    const Any manager = evaluate(node[0], scope);
    const Any entered = callMethod(scope->isScript ? manager : needed(manager), "__enter__");
    if (node[1])
        assign(node[1], entered, scope);
    Flow flow = Flow::Next;
    try {
        flow = executeBlock(node[2], scope);
    } catch (const PythonError&) {
        const Temporarily room(m_stepLimit, m_steps + 1000);
        const Temporarily depth(m_depth, 0);
        callMethod(manager, "__exit__", {{}, {}, {}});
        throw;
    }
    callMethod(manager, "__exit__", {{}, {}, {}});
    return flow;
}

void Evaluator::executeAugment(const Node& node, const ScopePointer& scope) {
    const Node& target = node[0];
    const auto changed = [&](Any old) { return binary(node.text, old, evaluate(node[1], scope), true); };
    if (target.kind != Kind::Attribute && target.kind != Kind::Subscript)
        return assign(target, changed(evaluate(target, scope)), scope);
    const Any owner = evaluate(target[0], scope);
    if (target.kind == Kind::Attribute)
        return setAttribute(owner, target.text, changed(attribute(owner, target.text)));
    const Any index = evaluate(target[1], scope);
    setItem(owner, index, changed(item(owner, index)));
}

void Evaluator::executeDelete(const Node& target, const ScopePointer& scope) {
    if (target.kind == Kind::Name) {
        spend(scope->names->items().size());
        homeOf(target.text, *scope).erase(target.text);
    } else if (target.kind == Kind::Attribute) {
        call(lookUp("delattr", *topScope(m_primitives, false)), {{evaluate(target[0], scope), text(target.text)}});
    } else if (target.kind == Kind::Subscript) {
        const Any owner = evaluate(target[0], scope);
        setItem(owner, evaluate(target[1], scope), std::nullopt);
    } else {
        for (const Node& part : target.children)
            executeDelete(part, scope);
    }
}

/// Exceptions are known by their names alone.
void Evaluator::executeRaise(const Node& node, const ScopePointer& scope) {
    const bool isCall = node[0].kind == Kind::Call;
    const std::string& type = (isCall ? node[0][0] : node[0]).text;
    std::string message(node.written);
    if (isCall && node[0].children.size() > 1 && node[0][1].kind != Kind::Keyword)
        message = show(evaluate(node[0][1], scope)).value_or(message);
    raise(type.empty() ? "Exception" : type, shortened(message, 400));
}

} // namespace cairn::python
