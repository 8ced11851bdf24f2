#pragma once

#include "core/network/python/syntax/node.h"

#include <set>

namespace cairn::python {

using Names = std::set<std::string>;

/// Calls `visit` for the node and for all below it, except below a node for which it returns false.
void walk(const Node& node, const std::function<bool(const Node&)>& visit);
/// Whether the node is or holds one of this kind, outside any function or class that it defines.
bool holds(const Node& node, Node::Kind kind);

/// What a statement may assign or change in its own scope: Names, Attributes and Subscripts that it assigns, and the
/// Calls of methods that change a container or a module.
std::vector<const Node*> changesOf(const Node& statement);
/// The name that one of those binds or begins with. It is empty if there is none.
std::string rootName(const Node& change);
/// The names that the node reads from the scope that it stands in.
Names freeNames(const Node& node);

} // namespace cairn::python
