#include "core/network/python/reading/needed_source.h"

#include "core/network/python/evaluator/known_library.h"

#include <algorithm>
#include <deque>

namespace cairn::python {
namespace {

using Kind = Node::Kind;

/// Stands for every name of a file.
constexpr const char* everything = "*";

bool isMainBlock(const Node& statement) {
    return statement.kind == Kind::If && statement[0].kind == Kind::Compare && statement[0][0].text == "__name__" &&
           statement[0].written.find("==") != std::string_view::npos && statement[2].children.empty() &&
           !statement[1].children.empty() && statement[1][0].line > statement.line;
}

/// Those at the top, and in their place those under `if __name__ == "__main__":`.
std::vector<const Node*> statementsOf(const Node& tree) {
    std::vector<const Node*> all;
    for (const Node& statement : tree.children)
        for (const Node& inner : isMainBlock(statement) ? statement[1].from(0) : std::span(&statement, 1))
            all.push_back(&inner);
    return all;
}

/// Follows names to the statements at the top of a file that assign or change them, and on through imports.
class Slice {
public:
    using TreeOf = std::function<const Node*(const std::string& path)>;

    Slice(std::string script, PathExists exists, TreeOf treeOf, Names given)
        : m_script(std::move(script)),
          m_exists(std::move(exists)),
          m_treeOf(std::move(treeOf)),
          m_given(std::move(given)) {}

    void follow(const Names& names) {
        for (const std::string& name : names)
            need(m_script, name);
        for (; !m_waiting.empty(); m_waiting.pop_front())
            keepFor(m_waiting.front().first, m_waiting.front().second);
    }

    bool isKept(const Node& statement) const { return m_kept.contains(&statement); }
    bool reaches(const std::string& path) const { return m_files.contains(path); }
    /// The shortest of the folders that imports have started from.
    const std::string& highestFolder() const { return m_highest; }

private:
    struct File {
        std::multimap<std::string, const Node*> makers;
        Names needed;
    };

    void need(const std::string& path, const std::string& name) {
        const auto [file, isNew] = m_files.try_emplace(path);
        if (const Node* const tree = isNew ? m_treeOf(path) : nullptr)
            for (const Node* statement : statementsOf(*tree))
                for (const Node* change : changesOf(*statement))
                    file->second.makers.emplace(rootName(*change), statement);
        if (!m_given.contains(name) && file->second.needed.insert(name).second)
            m_waiting.emplace_back(path, name);
    }

    void keepFor(const std::string& path, const std::string& name) {
        const auto& makers = m_files.at(path).makers;
        if (const Node* const tree = name == everything ? m_treeOf(path) : nullptr)
            for (const Node* statement : statementsOf(*tree))
                if (path == m_script || !changesOf(*statement).empty())
                    keep(path, *statement);
        for (auto [maker, end] = makers.equal_range(name); maker != end; ++maker)
            keep(path, *maker->second);
        // `from x import *` may be what makes it.
        for (auto [maker, end] = makers.equal_range("*"); maker != end; ++maker) {
            keep(path, *maker->second);
            walk(*maker->second, [&](const Node& node) {
                if (node.kind == Kind::ImportFrom && node[0].text == "*")
                    if (const std::optional<std::string> module = find(path, node.text))
                        need(*module, name);
                return true;
            });
        }
    }

    std::optional<std::string> find(const std::string& importer, const std::string& module) {
        const auto base = isKnownModule(module) ? std::nullopt : importBase(importer, m_script, module, m_exists);
        const auto path = base ? findInFolder(base->first, base->second, m_exists) : std::nullopt;
        if (path && base->first.size() < m_highest.size())
            m_highest = base->first;
        return path;
    }

    void keep(const std::string& path, const Node& statement) {
        if (!m_kept.insert(&statement).second)
            return;
        for (const std::string& name : freeNames(statement))
            need(path, name);
        walk(statement, [&](const Node& node) {
            const auto module =
                node.kind == Kind::Import || node.kind == Kind::ImportFrom ? find(path, node.text) : std::nullopt;
            if (module && node.kind == Kind::Import)
                need(*module, everything);
            for (const Node& member : module&& node.kind == Kind::ImportFrom ? node.from(0) : std::span<const Node>()) {
                need(*module, member.text == "*" ? "__all__" : member.text);
                if (const auto folder = packageFolder(*module))
                    if (const auto inner = findInFolder(*folder, member.text, m_exists))
                        need(*inner, everything);
            }
            return true;
        });
    }

    std::string m_script;
    PathExists m_exists;
    TreeOf m_treeOf;
    Names m_given;
    std::string m_highest = folderAbove(m_script);
    std::map<std::string, File> m_files;
    std::deque<std::pair<std::string, std::string>> m_waiting;
    std::set<const Node*> m_kept;
};

/// Its kept statements, under marks that say where they stood.
std::string keptText(const Source& source, const SourceFile& file, const Slice& slice) {
    std::string text;
    Source::Place next{.line = 1};
    const char* last = nullptr;
    const auto add = [&](int line, std::string_view margin, std::string_view written) {
        // `import a, b` is two statements with one text.
        if (std::exchange(last, written.data()) == written.data())
            return;
        const Source::Place place = source.placeOf(line);
        if (place.cell != next.cell) {
            text += cellMark(place.cell);
            next = {.cell = place.cell, .line = 1};
        }
        const std::int64_t gap = place.line - next.line;
        text += gap >= 0 && gap <= 2 ? std::string(gap, '\n') : '\n' + lineMark(place.line);
        text.append(margin).append(written) += '\n';
        next.line = place.line + std::ranges::count(written, '\n') + 1;
    };
    for (const Node& statement : source.trees().at(file.path).children) {
        if (slice.isKept(statement))
            add(statement.line, "", statement.written);
        if (!isMainBlock(statement) ||
            std::ranges::none_of(statement[1].children, [&](auto& one) { return slice.isKept(one); }))
            continue;
        add(statement.line, "", "if __name__ == \"__main__\":");
        const std::string_view before(statement.written.begin(), statement[1][0].written.begin());
        for (const Node& inner : statement[1].children)
            if (slice.isKept(inner))
                add(inner.line, before.substr(before.find_last_not_of(" \t") + 1), inner.written);
    }
    return text;
}

} // namespace

std::vector<SourceFile> gatherFiles(SourceFile script, const PathExists& exists, const ReadFile& read) {
    std::size_t bytes = script.text.size();
    std::deque<SourceFile> files{std::move(script)};
    SourceTrees trees;
    trees.emplace(files[0].path, parseModule(files[0].text));
    const auto treeOf = [&](const std::string& path) -> const Node* {
        if (const auto known = trees.find(path); known != trees.end())
            return &known->second;
        std::optional<std::string> text = path.ends_with(".py") ? read(path) : std::nullopt;
        bytes += text ? text->size() + path.size() + 100 : 0;
        if (!text || bytes > largestSource)
            return nullptr;
        files.push_back({path, std::move(*text)});
        return &trees.emplace(path, parseModule(files.back().text)).first->second;
    };
    Slice slice(files[0].path, exists, treeOf, {});
    slice.follow({everything});
    for (SourceFile& file : files)
        file.path.erase(0, slice.highestFolder().size());
    return {files.begin(), files.end()};
}

std::vector<SourceFile> prunedFiles(const Source& source, const Names& names, const Names& given) {
    const SourceTrees& trees = source.trees();
    const auto treeOf = [&](const std::string& path) { return trees.contains(path) ? &trees.at(path) : nullptr; };
    Slice slice(source.script(), existsAmong(trees), treeOf, given);
    slice.follow(names);
    std::vector<SourceFile> files;
    for (const SourceFile& file : source.files())
        if (files.empty() || slice.reaches(file.path))
            files.push_back({file.path, keptText(source, file, slice)});
    return files;
}

} // namespace cairn::python
