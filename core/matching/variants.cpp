#include "core/matching/variants.h"

#include "core/network/notation/layer_names.h"
#include "core/network/operations/catalog.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {
namespace {

using enum OperationKind::Family;

bool isOf(OperationKind::Family family, std::string_view name) {
    const OperationKind* const kind = findOperation(name);
    return kind && kind->family == family;
}

/// One without weights, which a state dict therefore does not show.
bool isActivation(std::string_view name) {
    return isOf(Activation, name) && findOperation(name)->sizes.empty();
}

bool isWindowPool(std::string_view name) {
    return isOf(Pool, name) && !findOperation(name)->takesAnySize;
}

/// The layers with a width whose output reaches only the next such layer, with no activation on the way.
std::set<std::string> layersWithoutActivation(const Graph& graph) {
    const Wiring wiring(graph);
    std::set<std::string> paths;
    for (const Operation& operation : graph.operations) {
        if (operation.kind->family != Projection)
            continue;
        const Operation* next = wiring.soleReaderOf(operation.outputs[0]);
        while (next && std::ranges::count(std::array{Projection, Activation, Arithmetic}, next->kind->family) == 0)
            next = wiring.soleReaderOf(next->outputs[0]);
        if (next && next->kind->family == Projection)
            paths.insert(operation.path);
    }
    return paths;
}

bool isLast(const Module& layer, const Network& network) {
    return layer.path == network.lastOperation().path;
}

/// Lets `edit` insert and move layers in each plain chain, while the layers that have keys keep their names.
/// It is called from the last position to the first, with the layer that was there.
std::string withChainsEdited(const Network& network,
                             const std::function<void(std::vector<Call>&, std::size_t, const Module&)>& edit) {
    const std::function<void(std::vector<Call>&, const Module&)> visit = [&](auto& calls, const Module& parent) {
        for (std::size_t i = calls.size(); i-- > 0;) {
            const Module& layer = parent.children[i];
            if (calls[i].label.empty() && (!layer.entries.empty() || !layer.children.empty()))
                calls[i].label = std::to_string(i);
            if (layer.arguments.name() == "Sequential")
                visit(calls[i].children, layer);
        }
        for (std::size_t i = calls.size(); i-- > 0;)
            edit(calls, i, parent.children[i]);
    };
    std::vector<Call> calls = network.calls();
    visit(calls, network.root());
    settleLabels(calls);
    return formatCalls(calls);
}

std::string withLayersReplaced(const Network& network, const std::function<void(Call&, const Module&)>& replace) {
    std::vector<Call> calls = network.calls();
    auto layer = network.modules().begin();
    forEachCall(calls, [&](Call& call) { replace(call, **layer++); });
    return formatCalls(calls);
}

std::string withActivationAdded(const Network& network, const std::string& activation) {
    const std::set<std::string> bare = layersWithoutActivation(network.graph());
    return withChainsEdited(network, [&](std::vector<Call>& calls, std::size_t at, const Module& layer) {
        const bool hasNorm = at + 1 < calls.size() && isOf(Norm, calls[at + 1].name);
        if (bare.contains(layer.path))
            calls.insert(calls.begin() + static_cast<std::ptrdiff_t>(at) + (hasNorm ? 2 : 1), {.name = activation});
    });
}

std::string withNormsMoved(const Network& network) {
    return withChainsEdited(network, [](std::vector<Call>& calls, std::size_t at, const Module& layer) {
        if (at + 2 < calls.size() && !layer.entries.empty() &&
            ((isOf(Norm, calls[at + 1].name) && isActivation(calls[at + 2].name)) ||
             (isActivation(calls[at + 1].name) && isOf(Norm, calls[at + 2].name))))
            std::swap(calls[at + 1], calls[at + 2]);
    });
}

std::string withPools(const Network& network, const std::string& pool) {
    return withLayersReplaced(network, [&](Call& call, const Module&) {
        if (isWindowPool(call.name))
            call.name = pool;
    });
}

} // namespace

std::vector<NetworkVariant> variantsOf(const Network& network) {
    std::vector<NetworkVariant> variants;
    std::set<std::string> known{network.text()};
    using Kind = NetworkVariant::Kind;
    const auto add = [&](Kind kind, const std::string& text, const std::string& change, bool isNearRelative = false) {
        if (known.insert(text).second)
            variants.push_back({kind, text, change, isNearRelative});
    };
    std::vector<std::string> activations;
    for (const OperationKind* kind : layerKinds())
        if (isActivation(kind->name))
            activations.emplace_back(kind->name);
    activations.emplace_back("Identity");
    const bool rectifies = layerKindOf(parseCall(styleOf(network).activation, "layer")).isRectifier();
    for (const std::string& activation : activations) {
        const bool isNone = activation == "Identity";
        add(Kind::Activation,
            withLayersReplaced(network,
                               [&](Call& call, const Module& layer) {
                                   if (isActivation(call.name) && !isLast(layer, network))
                                       call = {call.keyword, call.label, activation};
                               }),
            isNone ? "no activation" : activation + " as the activation",
            rectifies && findOperation(activation)->isRectifier());
        if (!isNone)
            add(Kind::Activation, withActivationAdded(network, activation), activation + " between the layers");
    }
    add(Kind::Pools, withPools(network, "MaxPool2d"), "max pools");
    add(Kind::Pools, withPools(network, "AvgPool2d"), "average pools");
    add(Kind::Norms, withNormsMoved(network), "each norm on the other side of its activation");
    return variants;
}

bool takesAnySize(const Network& network) {
    return std::ranges::any_of(network.graph().operations, [](const Operation& one) { return one.kind->takesAnySize; });
}

GuessStyle styleOf(const Network& network) {
    GuessStyle style;
    for (const Operation& operation : network.graph().operations | std::views::reverse) {
        if (isActivation(operation.kind->name) && &operation != &network.lastOperation())
            style.activation = formatCall(operation.arguments.canonical());
        else if (isWindowPool(operation.kind->name))
            style.pool = operation.kind->name;
    }
    return style;
}

} // namespace cairn
