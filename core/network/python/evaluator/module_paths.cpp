#include "core/network/python/evaluator/module_paths.h"

#include <algorithm>

namespace cairn::python {

std::string folderAbove(const std::string& path) {
    return path.size() < 2 ? "" : path.substr(0, path.rfind('/', path.size() - 2) + 1);
}

std::optional<std::string> findInFolder(const std::string& folder, std::string_view name, const PathExists& exists) {
    std::string stem = folder + std::string(name);
    std::replace(stem.begin() + std::ssize(folder), stem.end(), '.', '/');
    if (name.empty())
        return exists(folder + "__init__.py") ? folder + "__init__.py" : folder;
    for (const char* ending : {"/__init__.py", ".py", "/"})
        if (exists(stem + ending))
            return stem + ending;
    return std::nullopt;
}

std::optional<std::pair<std::string, std::string>> importBase(const std::string& importer, const std::string& script,
                                                              const std::string& name, const PathExists& exists) {
    const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
    std::string folder = folderAbove(dots > 0 ? importer : script);
    for (std::size_t level = 1; level < dots; ++level) {
        if (folder.empty())
            return std::nullopt;
        folder = folderAbove(folder);
    }
    for (; dots == 0 && !findInFolder(folder, name, exists); folder = folderAbove(folder))
        if (folder.empty())
            return std::nullopt;
    return std::pair(folder, name.substr(dots));
}

std::optional<std::string> packageFolder(const std::string& path) {
    if (path.empty() || path.ends_with('/'))
        return path;
    return path == "__init__.py" || path.ends_with("/__init__.py") ? std::optional(folderAbove(path)) : std::nullopt;
}

} // namespace cairn::python
