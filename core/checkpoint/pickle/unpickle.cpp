#include "core/checkpoint/pickle/unpickle.h"

#include "core/checkpoint/pickle/rebuild.h"
#include "core/checkpoint/pickle/storage.h"

#include <algorithm>

namespace cairn {
namespace {

using Kind = PickleNode::Kind;

/// Comparing or copying this much text costs about as much as visiting a value.
constexpr std::size_t textPerValue = 256;

/// Builds each node once, but charges every use of it, which is what a walk through the result will pay.
class TreeBuilder {
public:
    TreeBuilder(const PickleGraph& graph, const PickleContext& context)
        : m_graph(graph), m_context(context), m_storages(context), m_built(graph.nodes.size()) {}

    Value build(NodeId id) {
        const PickleNode& node = m_graph.nodes[id];
        if (node.kind == Kind::Leaf) {
            const auto* text = node.leaf.getIf<std::string>();
            charge(1 + static_cast<std::int64_t>(text ? text->size() / textPerValue : 0), 0);
            return node.leaf;
        }
        Built& built = m_built[id];
        if (built.open)
            return backReference(node);
        if (built.cost > 0) {
            charge(built.cost, built.height);
            return built.value;
        }
        const std::int64_t countedBefore = m_context.source.valuesCounted();
        const int deepestBefore = std::exchange(m_deepest, 0);
        charge(1, 1);
        built.open = true;
        ++m_depth;
        built.value = buildContainer(node);
        --m_depth;
        built.open = false;
        built.cost = m_context.source.valuesCounted() - countedBefore;
        built.height = m_deepest - m_depth;
        m_deepest = std::max(m_deepest, deepestBefore);
        return built.value;
    }

private:
    struct Built {
        Value value;
        /// The values in it, counting repeats; 0 until it is built.
        std::int64_t cost = 0;
        int height = 0;
        bool open = false;
    };

    void charge(std::int64_t cost, int height) {
        m_deepest = std::max(m_deepest, m_depth + height);
        if (m_deepest > limits::depth)
            failTooDeep();
        m_context.source.countValues(cost);
    }

    Value backReference(const PickleNode& node) {
        charge(1, 1);
        m_context.source.note("Some of its objects refer back to what holds them. Each such link is shown as <cycle>.");
        const PickleNode& callee = m_graph.nodes[node.callee];
        return Object{callee.kind == Kind::Global ? "<cycle> " + callee.leaf.text() : "<cycle>"};
    }

    Value buildContainer(const PickleNode& node) {
        switch (node.kind) {
        case Kind::Global:
            return Object{node.leaf.text()};
        case Kind::Persistent:
            return m_storages.resolve(build(node.arguments));
        case Kind::Call:
            return buildCall(node);
        default:
            return buildItems(node);
        }
    }

    Value buildItems(const PickleNode& node) {
        if (node.keyed)
            return buildDict(node.items);
        Sequence sequence{node.kind == Kind::Tuple ? Sequence::Kind::Tuple
                          : node.kind == Kind::Set ? Sequence::Kind::Set
                                                   : Sequence::Kind::List};
        sequence.items.reserve(node.items.size());
        for (const NodeId item : node.items)
            sequence.items.push_back(build(item));
        return sequence;
    }

    Value buildDict(const std::vector<NodeId>& items) {
        Dict dict;
        std::map<std::string_view, std::size_t> positions;
        for (std::size_t i = 0; i < items.size(); i += 2) {
            Value key = build(items[i]);
            std::size_t position = dict.entries.size();
            // As in Python, a repeated name keeps its first place and takes its last value.
            if (const auto* name = key.getIf<std::string>())
                position = positions.try_emplace(*name, position).first->second;
            if (position == dict.entries.size())
                dict.entries.emplace_back(std::move(key), Value());
            dict.entries[position].second = build(items[i + 1]);
        }
        return dict;
    }

    Value buildCall(const PickleNode& node) {
        const Value callee = build(node.callee);
        const auto* named = callee.getIf<Object>();
        Object call{named && named->arguments.isNone() ? named->type : summary(callee), build(node.arguments)};
        // Only a cycle through the arguments leaves something else here.
        if (!call.arguments.getIf<Sequence>())
            call.arguments = Value::tuple({call.arguments});
        if (!node.items.empty())
            call.contents = buildItems(node);
        call.state = build(node.state);
        Value result = rebuild(call, m_context);
        // NumPy's packed strings become a list whose items are not nodes.
        if (const auto* made = result.getIf<Sequence>())
            charge(std::ssize(made->items), 0);
        return result;
    }

    const PickleGraph& m_graph;
    const PickleContext& m_context;
    Storages m_storages;
    std::vector<Built> m_built;
    int m_depth = 0;
    int m_deepest = 0;
};

} // namespace

Value unpickle(const PickleGraph& graph, const PickleContext& context) {
    return TreeBuilder(graph, context).build(graph.root);
}

} // namespace cairn
