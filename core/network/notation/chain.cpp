#include "core/network/notation/chain.h"

#include "core/base/dotted_path.h"
#include "core/network/operations/catalog.h"

#include <ranges>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t mostLayers = 2000;

const Call* lastWithWidth(const std::vector<Call>& calls) {
    for (const Call& call : calls | std::views::reverse) {
        if (const OperationKind* kind = findOperation(call.name);
            kind && kind->family == OperationKind::Family::Projection)
            return &call;
        if (const Call* inner = lastWithWidth(call.children))
            return inner;
    }
    return nullptr;
}

bool isPrintedModule(const Call& call) {
    return call.name != "Sequential" && !call.children.empty() && call.children[0].printed;
}

/// Turns calls into modules and operations, and rewrites each call in its canonical form. Each of its steps takes the
/// value that flows in, and leaves the one that flows out in its place.
class ChainTracer {
public:
    ChainTracer(GraphBuilder& graph, const Call* last, std::int64_t outputs)
        : m_graph(graph), m_last(last), m_outputs(outputs) {}

    Module trace(Call& call, const std::string& path, ValueId& flowing) {
        if (m_count++ > mostLayers)
            throw NotationError(call.span, "A network can have at most ", formatCount(mostLayers), " layers.");
        if (isPrintedModule(call)) {
            notes.push_back(concat("print(model) lists the layers of ", call.name, " as they were defined, and leaves ",
                                   "out whatever forward() calls as a function. Check their order, and add any ",
                                   "activations, pooling and Flatten."));
            call.name = "Sequential";
        }
        if (call.name == "Sequential" || call.name == "Residual")
            return container(call, path, flowing);
        const OperationKind& kind = layerKindOf(call);
        auto [module, outputs] = m_graph.apply(kind, Arguments(call, kind.signature, "Layer " + path), path, {flowing},
                                               &call == m_last ? std::optional(m_outputs) : std::nullopt);
        call.arguments = module.arguments.canonical().arguments;
        flowing = outputs[0];
        return std::move(module);
    }

    std::vector<std::string> notes;

private:
    Module container(Call& call, const std::string& path, ValueId& flowing) {
        Module module{Arguments({.name = call.name, .arguments = call.arguments, .span = call.span}, "",
                                path.empty() ? "The network" : "Layer " + path),
                      path};
        const bool isResidual = call.name == "Residual";
        // Each block then adds up the two gradients of its own input, in the order that stored runs replay with.
        if (isResidual && m_openResiduals++ > 0)
            flowing = callFunction("Identity", path, {flowing});
        ValueId bypass = flowing;
        std::set<std::string> names;
        Call* shortcut = nullptr;
        Call* after = nullptr;
        for (Call& child : call.children) {
            if (!names.insert(nameOf(child, call)).second)
                throw NotationError(child.span, "Two layers are called ", inQuotes(nameOf(child, call)),
                                    ". Rename one.");
            if (child.keyword.empty() && !shortcut && !after)
                addChild(module, child, call, flowing);
            else if (isResidual && child.keyword == "shortcut" && !shortcut)
                shortcut = &child;
            else if (isResidual && child.keyword == "after" && !after)
                after = &child;
            else
                module.arguments.fail("it is written ", isResidual ? "Residual(layers, shortcut=layer, after=layer)."
                                                                   : "Sequential(layers), with a colon after a name.");
        }
        if (module.children.empty())
            module.arguments.fail("there are no layers. Write, for example, Linear(?, 128), ReLU, Linear(?, ?).");
        if (shortcut)
            addChild(module, *shortcut, call, bypass);
        if (isResidual) {
            requireAlike(module, flowing, bypass);
            flowing = callFunction("Add", path, {flowing, bypass});
            --m_openResiduals;
        }
        if (after)
            addChild(module, *after, call, flowing);
        // The modules follow the calls one for one, so the calls take the order of the keys.
        if (shortcut && after && after < shortcut)
            swapKeepingNames(*after, *shortcut, call);
        module.output = m_graph.typeOf(flowing).row();
        return module;
    }

    static std::string nameOf(const Call& child, const Call& parent) {
        return child.label.empty() ? std::to_string(&child - parent.children.data()) : child.label;
    }

    static void swapKeepingNames(Call& first, Call& second, const Call& parent) {
        first.label = nameOf(first, parent);
        second.label = nameOf(second, parent);
        std::swap(first, second);
    }

    void addChild(Module& module, Call& child, const Call& parent, ValueId& flowing) {
        module.children.push_back(trace(child, childPath(module.path, nameOf(child, parent)), flowing));
    }

    void requireAlike(const Module& residual, ValueId main, ValueId bypass) const {
        const Shape ofMain = m_graph.typeOf(main).row();
        const Shape ofBypass = m_graph.typeOf(bypass).row();
        if (isKnown(ofMain) && isKnown(ofBypass) && ofMain != ofBypass)
            residual.arguments.fail("its layers give ", formatShape(ofMain), " and its shortcut ",
                                    formatShape(ofBypass),
                                    ", which cannot be added. Give it a shortcut= that makes the same shape.");
    }

    /// An operation without arguments that a container calls itself.
    ValueId callFunction(const std::string& name, const std::string& path, std::vector<ValueId> inputs) {
        return m_graph.apply(*findOperation(name), Arguments({.name = name}, ""), path, std::move(inputs)).outputs[0];
    }

    GraphBuilder& m_graph;
    const Call* m_last;
    std::int64_t m_outputs;
    std::size_t m_count = 0;
    int m_openResiduals = 0;
};

} // namespace

Call outermostCall(std::vector<Call> calls) {
    // It adds nothing to the keys.
    if (calls.size() == 1 && calls[0].label.empty() && (calls[0].name == "Sequential" || isPrintedModule(calls[0])))
        return std::move(calls[0]);
    return {.name = "Sequential", .children = std::move(calls)};
}

TracedNetwork traceChain(std::vector<Call> calls, const Shape& input, std::int64_t outputs, const TraceMode& mode) {
    Call whole = outermostCall(std::move(calls));
    GraphBuilder graph(mode);
    ValueId flowing = graph.addInput(
        "x",
        TensorType::batchOf(mode.rows, input, input.size() == 3 ? MemoryLayout::ChannelsLast : MemoryLayout::RowMajor));
    ChainTracer tracer(graph, lastWithWidth(whole.children), outputs);
    Module root = tracer.trace(whole, "", flowing);
    return {std::move(root), std::move(graph).finish({flowing}), std::move(whole.children), std::move(tracer.notes)};
}

} // namespace cairn
