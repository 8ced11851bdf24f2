#include "core/network/module_outline.h"

#include "core/base/lists.h"

namespace cairn {
namespace {

using Kind = OutlineNode::Kind;

/// A prime that no layer has for a size, so that the batch can be told in any shape.
constexpr std::int64_t telltaleRows = 163;

std::string shapeText(const Shape& shape, std::int64_t rows) {
    std::vector<std::string> sizes;
    for (const std::int64_t size : shape) {
        const bool isBatch = rows == telltaleRows ? size > 0 && size % rows == 0 : sizes.empty() && size == rows;
        sizes.push_back(!isBatch ? std::to_string(size) : size == rows ? "N" : concat(size / rows, 'N'));
    }
    return concat('[', joined(sizes), ']');
}

/// Some of PyTorch's layers keep a part of their tensors in modules that are never called.
bool isLayer(const Module& module) {
    return !module.call.empty() || module.arguments.name() == "MultiheadAttention" ||
           (module.children.size() == 1 && module.children[0].path.ends_with("parametrizations"));
}

std::int64_t parametersIn(const Entry& entry) {
    return entry.role != Entry::Role::Parameter ? 0 : entry.shape.empty() ? 1 : elementCount(entry.shape);
}

class Outliner {
public:
    explicit Outliner(const Network& network) {
        addLineages(network.root(), {});
        for (const Entry& entry : network.entries())
            m_entries.emplace(entry.key, &entry);
    }

    void addModules(const Module& parent, int at = -1) {
        for (const Module& module : parent.children) {
            const int node = add(module, at);
            for (const Entry& entry : module.entries)
                count(entry, node);
            addModules(module, node);
        }
    }

    void addGraph(const Graph& graph) {
        const std::int64_t rows = graph.inputs.empty() ? 0 : graph.typeOf(graph.inputs[0]).shape.at(0);
        std::vector<int> writers(graph.values.size(), -1);
        for (const ValueId input : graph.inputs) {
            writers[input] = static_cast<int>(m_nodes.size());
            m_nodes.push_back({.kind = Kind::Input,
                               .text = graph.values[input].name,
                               .shape = shapeText(graph.typeOf(input).shape, rows)});
        }
        for (const Operation& operation : graph.operations) {
            const int node = nodeFor(operation);
            for (const ValueId input : operation.inputs) {
                if (input != noValue && writers[input] >= 0 && writers[input] != node)
                    addNew(m_nodes[node].sources, {writers[input]});
                if (input != noValue && graph.isStored(input) && m_entries.contains(graph.values[input].name))
                    count(*m_entries.at(graph.values[input].name), node);
            }
            for (const ValueId output : operation.outputs)
                writers[output] = node;
            for (int at = node; at >= 0 && !operation.outputs.empty(); at = m_nodes[at].parent)
                m_results[at] = operation.outputs[0];
        }
        for (const auto& [node, value] : m_results)
            m_nodes[node].shape = shapeText(graph.typeOf(value).shape, rows);
        for (const auto& [node, names] : m_functions)
            m_nodes[node].text = names.size() > 4 ? listed(names, 4) : joined(names);
    }

    /// A container of one thing gives way to that thing, and an empty one is a layer.
    ModuleOutline finish() const {
        std::vector<int> children(m_nodes.size());
        for (const OutlineNode& node : m_nodes)
            if (node.parent >= 0)
                ++children[node.parent];
        ModuleOutline outline;
        std::vector<int> places;
        for (OutlineNode node : m_nodes) {
            node.parent = node.parent < 0 ? -1 : places[node.parent];
            const int own = children[places.size()];
            if (node.kind == Kind::Container && own == 1) {
                places.push_back(node.parent);
                continue;
            }
            places.push_back(static_cast<int>(outline.size()));
            node.kind = node.kind == Kind::Container && own == 0 ? Kind::Layer : node.kind;
            node.depth = node.parent < 0 ? 0 : outline[node.parent].depth + 1;
            node.name = node.path.substr(
                node.parent < 0 ? 0 : std::min(node.path.size(), outline[node.parent].path.size() + 1));
            node.sources = mapped(node.sources, [&](int source) { return places[source]; });
            outline.push_back(std::move(node));
        }
        return outline;
    }

private:
    using Lineage = std::vector<const Module*>;

    void addLineages(const Module& module, const Lineage& own) {
        m_lineages.emplace(module.path, own);
        for (const Module& child : module.children) {
            Lineage longer = own;
            if (own.empty() || !isLayer(*own.back()))
                longer.push_back(&child);
            addLineages(child, longer);
        }
    }

    int add(const Module& module, int parent) {
        if (parent >= 0 && m_nodes[parent].kind == Kind::Layer)
            return parent;
        m_nodes.push_back({isLayer(module) ? Kind::Layer : Kind::Container, module.path,
                           module.call.empty() ? module.arguments.name() : module.call, module.line, parent});
        return static_cast<int>(m_nodes.size()) - 1;
    }

    int nodeFor(const Operation& operation) {
        const Lineage& lineage = m_lineages[operation.path];
        std::size_t kept = 0;
        while (kept < std::min(lineage.size(), m_running.size()) &&
               m_nodes[m_running[kept]].path == lineage[kept]->path)
            ++kept;
        m_running.resize(kept);
        const auto innermost = [&] { return m_running.empty() ? -1 : m_running.back(); };
        for (; kept < lineage.size(); ++kept)
            m_running.push_back(add(*lineage[kept], innermost()));
        if (innermost() >= 0 && m_nodes[innermost()].kind == Kind::Layer)
            return innermost();
        if (m_nodes.empty() || m_nodes.back().kind != Kind::Functions || m_nodes.back().line != operation.line ||
            m_nodes.back().parent != innermost())
            m_nodes.push_back({Kind::Functions, operation.path, {}, operation.line, innermost()});
        const int node = static_cast<int>(m_nodes.size()) - 1;
        addNew(m_functions[node], {operation.function.substr(0, operation.function.find('.'))});
        return node;
    }

    void count(const Entry& entry, int node) {
        for (int at = node; at >= 0 && m_counted.emplace(at, &entry).second; at = m_nodes[at].parent) {
            m_nodes[at].parameters += parametersIn(entry);
            if (at == node)
                m_nodes[at].keys.push_back(concat(entry.key, ' ', shapeText(entry.shape, 0)));
        }
    }

    ModuleOutline m_nodes;
    /// For each path, the modules from the root's child down to it, or down to the layer that it is a part of.
    std::map<std::string, Lineage> m_lineages;
    std::map<std::string, const Entry*> m_entries;
    /// The nodes of the modules that the last operation was in.
    std::vector<int> m_running;
    std::map<int, ValueId> m_results;
    std::map<int, std::vector<std::string>> m_functions;
    std::set<std::pair<int, const Entry*>> m_counted;
};

/// As it is known to the reader: by its short name if they have one parent.
std::string nameFor(const OutlineNode& reader, const OutlineNode& source) {
    if (source.kind == Kind::Input)
        return source.text;
    if (source.kind != Kind::Functions)
        return source.parent == reader.parent ? source.name : source.path;
    return concat(source.text.substr(source.text.rfind(',') == std::string::npos || source.text.ends_with("more")
                                         ? 0
                                         : source.text.rfind(',') + 2),
                  source.parent == reader.parent || source.path.empty() ? "" : " in " + source.path);
}

void connectRows(const ModuleOutline& outline, std::vector<FoldedRow>& rows) {
    const int count = static_cast<int>(rows.size());
    // For each row, the last that reads it from afar.
    std::vector<int> reach(rows.size(), -1);
    for (int at = 0, above = -1; at < count; ++at) {
        FoldedRow& row = rows[at];
        for (const int source : row.sources) {
            for (int between = source; source == above && between < at; ++between)
                rows[between].feeds = rows[between + 1].isFed = true;
            reach[source] = source == above ? reach[source] : at;
        }
        if (row.sources != std::vector{above})
            for (const int source : row.sources)
                row.reads.push_back(nameFor(outline[row.node], outline[rows[source].node]));
        above = row.isOpen ? above : at;
    }
    FoldedRow::Lanes lanes;
    lanes.fill(-1);
    for (int at = 0; at < count; ++at) {
        rows[at].above = lanes;
        std::ranges::replace_if(lanes, [&](int source) { return source >= 0 && reach[source] == at; }, -1);
        if (auto* const free = std::ranges::find(lanes, -1); reach[at] >= 0 && free != lanes.end())
            *free = at;
        rows[at].below = lanes;
    }
}

} // namespace

ModuleOutline moduleOutlineOf(const Network& network) {
    for (const bool isTraining : {true, false}) {
        try {
            return moduleOutlineOf(network, network.trace({.rows = telltaleRows, .isTraining = isTraining}));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): some source runs in one mode or at one batch size.
        }
    }
    return moduleOutlineOf(network, network.graph());
}

ModuleOutline moduleOutlineOf(const Network& network, const Graph& graph) {
    Outliner outliner(network);
    if (graph.operations.empty())
        outliner.addModules(network.root());
    else
        outliner.addGraph(graph);
    return outliner.finish();
}

Unfolded firstUnfolded(const ModuleOutline& outline) {
    constexpr int mostRows = 18;
    std::map<int, int> rowsAt;
    for (const OutlineNode& node : outline)
        ++rowsAt[node.depth];
    int deepest = 0;
    for (int rows = rowsAt[0]; rowsAt.contains(deepest + 1) && rows + rowsAt[deepest + 1] <= mostRows;)
        rows += rowsAt[++deepest];
    Unfolded unfolded;
    for (const OutlineNode& node : outline)
        if (node.kind == Kind::Container && node.depth < deepest)
            unfolded.insert(node.path);
    return unfolded;
}

std::vector<FoldedRow> foldedRows(const ModuleOutline& outline, const Unfolded& unfolded) {
    std::vector<FoldedRow> rows;
    // For each node, its own row, or that of the folded container which hides it.
    std::vector<int> rowOf;
    for (const OutlineNode& node : outline) {
        const bool isShown = node.parent < 0 || rows[rowOf[node.parent]].isOpen;
        if (isShown)
            rows.push_back(
                {static_cast<int>(rowOf.size()), node.kind == Kind::Container && unfolded.contains(node.path)});
        rowOf.push_back(isShown ? static_cast<int>(rows.size()) - 1 : rowOf[node.parent]);
        for (const int source : node.sources)
            if (rowOf[source] != rowOf.back())
                addNew(rows[rowOf.back()].sources, {rowOf[source]});
    }
    connectRows(outline, rows);
    return rows;
}

} // namespace cairn
