#include "core/network/python/evaluator/evaluator.h"
#include "core/network/python/evaluator/known_library.h"
#include "core/network/python/evaluator/limits.h"
#include "core/network/python/evaluator/module_paths.h"
#include "core/network/python/syntax/names.h"

#include <algorithm>

namespace cairn::python {
namespace {

PathExists existsIn(const SourceTrees& files, bool isKnown) {
    return isKnown ? isKnownPath : existsAmong(files);
}

std::string dottedName(std::string path) {
    for (const std::string_view ending : {".py", "__init__", "/"})
        if (path.ends_with(ending))
            path.resize(path.size() - ending.size());
    std::ranges::replace(path, '/', '.');
    return path;
}

} // namespace

PathExists existsAmong(const SourceTrees& files) {
    return [&files](const std::string& path) {
        const auto next = files.lower_bound(path);
        return next != files.end() && (path.ends_with('/') ? next->first.starts_with(path) : next->first == path);
    };
}

Namespace* Evaluator::runMain() {
    return load(m_main, false);
}

Namespace* Evaluator::knownModule(const std::string& name) {
    return load(findInFolder("", name, isKnownPath).value(), true);
}

Namespace* Evaluator::load(const std::string& path, bool isKnown) {
    Namespace*& module = m_modules[{isKnown, path}];
    if (module)
        return module;
    // Half a file must not be left behind because the statement that first used it has run out of steps.
    const Temporarily limit(m_stepLimit, m_steps + mostSteps);
    const Temporarily line(m_line, m_line);
    const Temporarily script(m_isInScript, isKnown ? m_isInScript : true);
    module = make<Namespace>();
    module->path = path;
    module->isKnown = isKnown;
    module->names.set("__name__", text(!isKnown && path == m_main ? "__main__" : dottedName(path)));
    if (isKnown || m_files.contains(path))
        executeBlock(isKnown ? knownTree(path) : m_files.at(path), topScope(module, !isKnown));
    return module;
}

Any Evaluator::importModule(Namespace* importer, const std::string& name) {
    const std::string first = name.substr(0, name.find('.'));
    const bool hasKnown = isKnownModule(first) || (!first.empty() && isKnownPath(first + "/__init__.py") &&
                                                   !importBase(importer->path, m_main, first, existsAmong(m_files)));
    const bool isKnown = importer->isKnown || hasKnown;
    const PathExists exists = existsIn(m_files, isKnown);
    if (isKnown && !first.empty()) {
        // Its modules may be mere attributes, as torch.nn.modules is.
        Any module = hasKnown ? Any(knownModule(first)) : unknown("", "");
        for (std::size_t at = first.size(); at < name.size(); at = std::min(name.find('.', at + 1), name.size()))
            module = attribute(module, name.substr(at + 1, name.find('.', at + 1) - at - 1));
        return module;
    }
    if (const auto base = importBase(importer->path, m_main, name, exists))
        if (const std::optional<std::string> path = findInFolder(base->first, base->second, exists))
            return load(*path, isKnown);
    return unknown(name, concat("Cairn does not know the library ", name,
                                ", and finds no such file beside the source. Put its file there, or write this part ",
                                "with torch alone."));
}

std::optional<Any> Evaluator::memberOf(Namespace* module, std::string_view name) {
    const Any* const own = module->names.find(name);
    const Import* const pending = own ? own->as<Import>() : nullptr;
    // `from . import layers`, in a package's own file, must not ask that file again.
    const bool namesItself =
        pending && !pending->found && pending->member == name && importModule(module, pending->module) == Any(module);
    if (own && !namesItself)
        return resolved(*module->names.find(name));
    if (const std::optional<std::string> folder = packageFolder(module->path))
        if (const auto path = findInFolder(*folder, name, existsIn(m_files, module->isKnown)))
            return load(*path, module->isKnown);
    if (const Any* const fallback = module->names.find("__getattr__"))
        if (const Any found = call(*fallback, {{text(std::string(name))}}); !found.isNone())
            return found;
    if (!module->isKnown)
        return std::nullopt;
    const std::string whole = concat(dottedName(module->path), '.', name);
    return unknown(whole, concat("Cairn does not know ", whole, ". Write this part with functions that it knows."));
}

Any Evaluator::resolved(Any value) {
    Import* const pending = value.as<Import>();
    if (!pending)
        return value;
    if (!pending->found) {
        const Deeper deeper(*this);
        const Any module = importModule(pending->importer, pending->module);
        pending->found = pending->member.empty() ? module : attribute(module, pending->member);
    }
    return *pending->found;
}

void Evaluator::runImport(const Node& node, const ScopePointer& scope) {
    const auto add = [&](const std::string& name, const std::string& module, const std::string& member) {
        Import* const pending = make<Import>();
        std::tie(pending->importer, pending->module, pending->member) = std::tie(scope->module, module, member);
        homeOf(name, *scope).set(name, pending);
    };
    if (node.kind == Node::Kind::Import)
        return add(rootName(node), node.children.empty() ? rootName(node) : node.text, "");
    for (const Node& name : node.children) {
        if (name.text != "*") {
            add(name[0].text, node.text, name.text);
        } else if (Namespace* const module = importModule(scope->module, node.text).as<Namespace>()) {
            const Any* const listed = module->names.find("__all__");
            if (listed && listed->as<List>()) {
                for (const Any member : itemsOf(*listed))
                    add(textOf(member), node.text, textOf(member));
                continue;
            }
            for (const Mapping::Item& member : std::vector(module->names.items()))
                if (spend(4); !member.name.starts_with('_'))
                    scope->names->set(member.name, member.value);
        }
    }
}

} // namespace cairn::python
