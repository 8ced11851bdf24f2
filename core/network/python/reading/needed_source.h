#pragma once

#include "core/network/python/evaluator/module_paths.h"
#include "core/network/python/reading/source.h"
#include "core/network/python/syntax/names.h"

namespace cairn::python {

/// Empty for a file that cannot be read.
using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

/// The script and, whole, each file that it imports a name from, as far as the limit on size allows. Their paths lose
/// the folders that no import needs.
std::vector<SourceFile> gatherFiles(SourceFile script, const PathExists& exists, const ReadFile& read);

/// Only the statements that these names of the script need. Those that assign a `given` name are not among them.
std::vector<SourceFile> prunedFiles(const Source& source, const Names& names, const Names& given);

} // namespace cairn::python
