#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/limits.h"
#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

using Kind = Node::Kind;

bool isDefinition(const Node& node) {
    return node.kind == Kind::Function || node.kind == Kind::Class || node.kind == Kind::Import ||
           node.kind == Kind::ImportFrom || (node.kind == Kind::Assign && node.children.back().kind == Kind::Constant);
}

} // namespace

Evaluator::Flow Evaluator::executeInScript(const Node& node, const ScopePointer& scope) {
    const bool isLoop = node.kind == Kind::For || node.kind == Kind::While;
    const bool isOutermost = !scope->outer && m_stepLimit - m_steps > mostStepsOfStatement;
    const std::size_t before = m_steps;
    const std::size_t scriptBefore = m_scriptSteps;
    std::size_t room = isLoop ? mostStepsOfScriptLoop : mostStepsOfStatement;
    if (m_scriptSteps > mostStepsOfScript)
        room = isDefinition(node) ? 2000 : 0;
    std::optional<PythonError> failure;
    Flow flow = Flow::Next;
    try {
        const Temporarily limit(m_stepLimit, std::min(m_stepLimit, m_steps + room));
        flow = execute(node, scope);
    } catch (const PythonError& error) {
        failure = m_steps - before > room
                      ? PythonError(node.line, "Cairn passes over this part of the script, which takes too long.")
                      : error;
        m_steps += 300;
    }
    m_scriptSteps = scriptBefore + m_steps - before;
    // The statement around this one has run out of steps too, and is passed over as a whole.
    if (failure && m_steps > m_stepLimit && !isOutermost)
        throw PythonError(*failure);
    if (failure)
        spoil(node, *failure, scope);
    return flow;
}

/// Whatever the statement might have assigned or changed is unknown from here on.
void Evaluator::spoil(const Node& statement, const PythonError& cause, const ScopePointer& scope) {
    const Temporarily room(m_stepLimit, m_steps + mostSteps);
    spend(statement.written.size() / 8);
    ++m_passedOver;
    Unknown* const missing = unknown("", cause.what());
    missing->line = cause.line;
    if (scope->function && holds(statement, Kind::Return))
        scope->result = missing;
    spoilChanges(changesOf(statement), statement, missing, scope);
    // So is what the functions that it may have called do to their file's globals.
    std::set<const Function*> called;
    for (std::vector<std::pair<const Node*, ScopePointer>> waiting{{&statement, scope}}; !waiting.empty();) {
        const auto [node, around] = waiting.back();
        waiting.pop_back();
        for (const std::string& name : freeNames(*node)) {
            const Any* const value = around->module->names.find(name);
            const Function* const function = value ? value->as<Function>() : nullptr;
            if (!function || function->outer->module->isKnown || !called.insert(function).second)
                continue;
            spend(function->node->written.size() / 8);
            const Names outside = freeNames(*function->node);
            std::vector<const Node*> changes = changesOf((*function->node)[1]);
            std::erase_if(changes, [&](const Node* change) { return !outside.contains(rootName(*change)); });
            spoilChanges(changes, statement, missing, topScope(function->outer->module, true));
            waiting.emplace_back(function->node, function->outer);
        }
    }
}

void Evaluator::spoilChanges(const std::vector<const Node*>& changes, const Node& statement, Unknown* missing,
                             const ScopePointer& scope) {
    for (const Node* change : changes) {
        const std::string name = rootName(*change);
        if (change->kind == Kind::Import || change->kind == Kind::Name || change->kind == Kind::Function ||
            change->kind == Kind::Class) {
            // An import that has worked stands, whatever came after it.
            const Any* const old = scope->names->find(name);
            if (name != "*" && !(old && old->as<Import>() && statement.kind == Kind::Try))
                bind(name, missing, *scope);
            continue;
        }
        const Any* found = nullptr;
        for (const Scope* next = scope.get(); next && !found; next = next->outer.get())
            found = next->names->find(name);
        if (!found || !found->object())
            continue;
        const Any owner = *found;
        Mapping* const names = owner.as<Instance>() ? &owner.as<Instance>()->attributes
                               : owner.as<Class>()  ? &owner.as<Class>()->attributes
                                                    : nullptr;
        const bool isDirect = (*change)[0].kind == Kind::Name;
        if (isDirect && names && change->kind == Kind::Attribute && !names->find("_modules"))
            names->set(change->text, renamed(*missing, concat(name, '.', change->text)));
        else if (isDirect && owner.as<Mapping>() && change->kind == Kind::Subscript &&
                 (*change)[1].constant.getIf<std::string>())
            owner.as<Mapping>()->set((*change)[1].constant.text(),
                                     renamed(*missing, concat(name, '.', (*change)[1].constant.text())));
        else if (names || owner.as<List>() || owner.as<Mapping>())
            (owner.object()->spoiled = unknown(name, missing->reason))->line = missing->line;
    }
}

} // namespace cairn::python
