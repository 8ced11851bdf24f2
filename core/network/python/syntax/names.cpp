#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

using Kind = Node::Kind;

bool opensScope(const Node& node) {
    return node.kind == Kind::Function || node.kind == Kind::Lambda || node.kind == Kind::Class;
}

bool changesOwner(const std::string& method) {
    static const Names methods{"append",  "extend",     "insert",       "pop",          "remove", "clear",
                               "update",  "setdefault", "add",          "sort",         "apply",  "reverse",
                               "popitem", "add_module", "add_argument", "set_defaults", "discard"};
    return methods.contains(method) || method.starts_with("register_") ||
           (method.ends_with('_') && !method.ends_with("__"));
}

void addTargets(const Node& target, std::vector<const Node*>& changes) {
    if (target.kind == Kind::Tuple || target.kind == Kind::List || target.kind == Kind::Starred)
        for (const Node& part : target.children)
            addTargets(part, changes);
    else if (target)
        changes.push_back(&target);
}

/// The names that belong to the scope of a function, a class or a comprehension.
Names ownNames(const Node& scope) {
    Names names;
    std::vector<const Node*> changes;
    if (scope.kind == Kind::Comprehension) {
        for (const Node& clause : scope.from(1))
            if (clause.kind == Kind::For)
                addTargets(clause[0], changes);
    } else if (scope.kind != Kind::Class) {
        changes = changesOf(scope[1]);
        for (const Node& parameter : scope[0].children)
            names.insert(parameter.text.substr(std::min(parameter.text.find_first_not_of('*'), parameter.text.size())));
    }
    for (const Node* change : changes)
        if (change->kind != Kind::Attribute && change->kind != Kind::Subscript && change->kind != Kind::Call)
            names.insert(rootName(*change));
    walk(scope, [&](const Node& node) {
        if (node.kind == Kind::Global)
            for (const Node& name : node.children)
                names.erase(name.text);
        return &node == &scope || !opensScope(node);
    });
    return names;
}

} // namespace

void walk(const Node& node, const std::function<bool(const Node&)>& visit) {
    if (visit(node))
        for (const Node& child : node.children)
            walk(child, visit);
}

bool holds(const Node& node, Kind kind) {
    return node.kind == kind ||
           (!opensScope(node) && std::ranges::any_of(node.children, [&](auto& child) { return holds(child, kind); }));
}

std::vector<const Node*> changesOf(const Node& statement) {
    std::vector<const Node*> changes;
    walk(statement, [&](const Node& node) {
        std::span<const Node> targets;
        switch (node.kind) {
        case Kind::Assign:
            targets = node.from(0).first(node.children.size() - 1);
            break;
        case Kind::For:
            // With two children it is part of a comprehension, whose names stay inside.
            targets = node.from(0).first(node.children.size() > 2 ? 1 : 0);
            break;
        case Kind::Augment:
        case Kind::Annotated:
        case Kind::Walrus:
        case Kind::Delete:
            targets = node.from(0).first(1);
            break;
        case Kind::With:
        case Kind::Handler:
            targets = node.from(1).first(1);
            break;
        case Kind::Unreadable:
            targets = node.children;
            break;
        case Kind::ImportFrom:
            for (const Node& name : node.children)
                changes.push_back(&name[0]);
            break;
        case Kind::Import:
        case Kind::Function:
        case Kind::Class:
            changes.push_back(&node);
            break;
        case Kind::Call:
            if (node[0].kind == Kind::Attribute && changesOwner(node[0].text))
                changes.push_back(&node);
            break;
        default:
            break;
        }
        for (const Node& target : targets)
            addTargets(target, changes);
        return !opensScope(node);
    });
    return changes;
}

std::string rootName(const Node& change) {
    switch (change.kind) {
    case Kind::Import:
        return change.children.empty() ? change.text.substr(0, change.text.find('.')) : change[0].text;
    case Kind::Name:
    case Kind::Function:
    case Kind::Class:
        return change.text;
    case Kind::Attribute:
    case Kind::Subscript:
    case Kind::Call:
        return rootName(change[0]);
    default:
        return {};
    }
}

Names freeNames(const Node& node) {
    Names names;
    walk(node, [&](const Node& part) {
        if (part.kind == Kind::Name)
            names.insert(part.text);
        if (!opensScope(part) && part.kind != Kind::Comprehension)
            return part.kind != Kind::ImportFrom && part.kind != Kind::Unreadable;
        const Names own = ownNames(part);
        for (const Node& child : part.children) {
            // Defaults and decorators are worked out in the scope outside.
            const bool isInside = part.kind == Kind::Comprehension || &child == &part[1];
            for (const std::string& name : freeNames(child))
                if (!isInside || !own.contains(name))
                    names.insert(name);
        }
        return false;
    });
    return names;
}

} // namespace cairn::python
