#include "core/matching/variants.h"

#include "core/network/notation/layer_names.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace cairn {
namespace {

constexpr std::array activations{"ReLU", "Tanh", "Sigmoid", "GELU", "LeakyReLU", "ELU", "SiLU", "Identity"};

bool isActivation(std::string_view type) {
    return type != "Identity" && std::ranges::count(activations, type) > 0;
}

bool isRectifier(std::string_view call) {
    return call.find("LU") != std::string_view::npos;
}

bool isNorm(std::string_view type) {
    return type.find("Norm") != std::string_view::npos;
}

/// The Linear and Conv2d layers whose output reaches the next such layer with no activation on the way.
std::set<std::string> layersWithoutActivation(const Network& network) {
    std::set<std::string> paths;
    const Layer* open = nullptr;
    for (const Layer* layer : network.layers()) {
        const bool isLinear = layer->type() == "Linear" || layer->type() == "Conv2d";
        if (isLinear && open)
            paths.insert(open->path());
        if (isLinear || isActivation(layer->type()) || layer->type() == "PReLU" || layer->type() == "Residual")
            open = isLinear ? layer : nullptr;
    }
    return paths;
}

/// Lets `edit` insert and move layers in each plain chain, while the layers that have keys keep their names.
/// It is called from the last position to the first, with the layer that was there.
std::string withChainsEdited(const Network& network,
                             const std::function<void(std::vector<Call>&, std::size_t, const Layer&)>& edit) {
    const std::function<void(std::vector<Call>&, const Layer&)> visit = [&](auto& calls, const Layer& parent) {
        for (std::size_t i = calls.size(); i-- > 0;) {
            const Layer& layer = *parent.children()[i];
            if (calls[i].label.empty() && (!layer.entries().empty() || !layer.children().empty()))
                calls[i].label = std::to_string(i);
            if (layer.type() == "Sequential")
                visit(calls[i].children, layer);
        }
        for (std::size_t i = calls.size(); i-- > 0;)
            edit(calls, i, *parent.children()[i]);
    };
    std::vector<Call> calls = network.calls();
    visit(calls, network.root());
    settleLabels(calls);
    return formatCalls(calls);
}

std::string withLayersReplaced(const Network& network, const std::function<void(Call&, const Layer&)>& replace) {
    std::vector<Call> calls = network.calls();
    auto layer = network.layers().begin();
    forEachCall(calls, [&](Call& call) { replace(call, **layer++); });
    return formatCalls(calls);
}

std::string withActivationAdded(const Network& network, const std::string& activation) {
    const std::set<std::string> bare = layersWithoutActivation(network);
    return withChainsEdited(network, [&](std::vector<Call>& calls, std::size_t at, const Layer& layer) {
        const bool hasNorm = at + 1 < calls.size() && isNorm(calls[at + 1].name);
        if (bare.contains(layer.path()))
            calls.insert(calls.begin() + static_cast<std::ptrdiff_t>(at) + (hasNorm ? 2 : 1), {.name = activation});
    });
}

std::string withNormsMoved(const Network& network) {
    return withChainsEdited(network, [](std::vector<Call>& calls, std::size_t at, const Layer& layer) {
        if (at + 2 < calls.size() && !layer.entries().empty() &&
            ((isNorm(calls[at + 1].name) && isActivation(calls[at + 2].name)) ||
             (isActivation(calls[at + 1].name) && isNorm(calls[at + 2].name))))
            std::swap(calls[at + 1], calls[at + 2]);
    });
}

std::string withPools(const Network& network, const std::string& pool) {
    return withLayersReplaced(network, [&](Call& call, const Layer&) {
        if (call.name == "MaxPool2d" || call.name == "AvgPool2d")
            call.name = pool;
    });
}

} // namespace

std::vector<NetworkVariant> variantsOf(const Network& network) {
    std::vector<NetworkVariant> variants;
    std::set<std::string> known{network.text()};
    using enum NetworkVariant::Kind;
    const auto add = [&](NetworkVariant::Kind kind, const std::string& text, const std::string& change,
                         bool isNearRelative = false) {
        if (known.insert(text).second)
            variants.push_back({kind, text, change, isNearRelative});
    };
    for (const std::string activation : activations) {
        const bool isNone = activation == "Identity";
        add(Activation,
            withLayersReplaced(network,
                               [&](Call& call, const Layer& layer) {
                                   if (isActivation(call.name) && &layer != &network.lastLayer())
                                       call = {call.keyword, call.label, activation};
                               }),
            isNone ? "no activation" : activation + " as the activation",
            isRectifier(activation) && isRectifier(styleOf(network).activation));
        if (!isNone)
            add(Activation, withActivationAdded(network, activation), activation + " between the layers");
    }
    add(Pools, withPools(network, "MaxPool2d"), "max pools");
    add(Pools, withPools(network, "AvgPool2d"), "average pools");
    add(Norms, withNormsMoved(network), "each norm on the other side of its activation");
    return variants;
}

bool takesAnySize(const Network& network) {
    return std::ranges::any_of(network.layers(),
                               [](const Layer* layer) { return layer->type().starts_with("Adaptive"); });
}

GuessStyle styleOf(const Network& network) {
    GuessStyle style;
    for (const Layer* layer : network.layers() | std::views::reverse) {
        if (isActivation(layer->type()) && layer != &network.lastLayer())
            style.activation = formatCall(layer->arguments().canonical());
        else if (layer->type() == "MaxPool2d" || layer->type() == "AvgPool2d")
            style.pool = layer->type();
    }
    return style;
}

} // namespace cairn
