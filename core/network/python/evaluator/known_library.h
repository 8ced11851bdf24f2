#pragma once

#include "core/network/python/syntax/node.h"

namespace cairn::python {

/// The paths and texts of the files in resources/known, which the build embeds.
std::span<const std::pair<std::string_view, std::string_view>> knownFiles();

bool isKnownPath(const std::string& path);
/// Whether an absolute import is of the known library, whatever files lie beside the script.
bool isKnownModule(const std::string& name);
/// Parsed once.
const Node& knownTree(const std::string& path);

} // namespace cairn::python
