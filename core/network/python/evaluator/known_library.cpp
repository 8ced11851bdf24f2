#include "core/network/python/evaluator/known_library.h"

#include "core/network/python/evaluator/module_paths.h"

#include <algorithm>
#include <map>

namespace cairn::python {

bool isKnownPath(const std::string& path) {
    return path == "primitives.py" ||
           std::ranges::any_of(knownFiles(), [&](const auto& file) { return file.first == path; });
}

bool isKnownModule(const std::string& name) {
    const std::string first = name.substr(0, name.find('.'));
    // Cairn knows only a part of these, so their own files come first: see Evaluator::importModule.
    if (first == "torchvision" || first == "timm" || first == "einops")
        return false;
    return !first.empty() && first != "primitives" && findInFolder("", first, isKnownPath);
}

const Node& knownTree(const std::string& path) {
    static const std::map<std::string_view, Node> trees = [] {
        std::map<std::string_view, Node> all;
        for (const auto& [name, text] : knownFiles())
            all.emplace(name, parseModule(text));
        return all;
    }();
    return trees.at(path);
}

} // namespace cairn::python
