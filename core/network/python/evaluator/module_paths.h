#pragma once

#include <functional>
#include <optional>
#include <string>

namespace cairn::python {

/// Whether a file, or with a slash at its end a folder, is there.
using PathExists = std::function<bool(const std::string& path)>;

/// "a/b/" of "a/b/c.py", and of "a/b/c/".
std::string folderAbove(const std::string& path);
/// The file of a module inside a folder, or a folder that is a package without an `__init__.py`.
std::optional<std::string> findInFolder(const std::string& folder, std::string_view name, const PathExists& exists);
/// Where the dotted name of an import starts, and that name without its leading dots. For an absolute one, that is the
/// script's folder or the nearest above it which has the module.
std::optional<std::pair<std::string, std::string>> importBase(const std::string& importer, const std::string& script,
                                                              const std::string& name, const PathExists& exists);
/// The folder of a package's modules. It is empty for a plain file.
std::optional<std::string> packageFolder(const std::string& path);

} // namespace cairn::python
