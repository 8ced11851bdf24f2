#include "core/matching/guess.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/matching/geometry.h"
#include "core/matching/layer_groups.h"
#include "core/matching/match.h"
#include "core/matching/recognition.h"
#include "core/network/notation/layer_names.h"

#include <algorithm>

namespace cairn {
namespace {

/// A layer and the path that its keys need. A guessed layer has no keys, and goes beside the one before it.
struct Placed {
    Call call;
    std::string path;
};

Call guessed(std::string_view text) {
    Call call = parseCall(text, "layer");
    call.comment = "guessed";
    return call;
}

Call convolutionWith(Arguments arguments, bool padded, bool strided) {
    const auto [height, width] = arguments.pair("kernel_size");
    arguments.set("stride", strided ? 2 : 1);
    arguments.set("padding", Value::tuple({padded ? (height - 1) / 2 : 0, padded ? (width - 1) / 2 : 0}));
    Call call = arguments.canonical();
    call.comment = "padding and stride guessed";
    return call;
}

std::vector<Placed> layersFor(const std::vector<LayerGroup>& groups, const Geometry& geometry, const GuessStyle& style,
                              bool fromImages) {
    std::vector<Placed> layers;
    bool onImages = false;
    bool activated = true;
    std::size_t convolutions = 0;
    for (const LayerGroup& group : groups) {
        const Module layer = layerWith(group, onImages);
        const bool hasWidth = layer.kind->family == OperationKind::Family::Projection;
        const bool isConvolution = hasWidth && layer.output.size() == 3;
        const Call call = isConvolution ? convolutionWith(layer.arguments, hasBit(geometry.padded, convolutions),
                                                          hasBit(geometry.strided, convolutions))
                                        : layer.arguments.canonical();
        if (hasWidth) {
            if (!std::exchange(activated, false))
                layers.push_back({guessed(style.activation)});
            if (onImages && hasBit(geometry.pooled, convolutions - 1))
                layers.push_back({guessed(style.pool + "(2)")});
            if (onImages && !isConvolution && geometry.averaged)
                layers.push_back({guessed("AdaptiveAvgPool2d(1)")});
            if (!isConvolution && (onImages || (layers.empty() && fromImages)))
                layers.push_back({guessed("Flatten")});
            onImages = isConvolution;
            convolutions += isConvolution;
        }
        activated = activated || layer.kind->family == OperationKind::Family::Activation;
        layers.push_back({call, group.path});
    }
    return layers;
}

std::string textFor(const std::vector<Placed>& layers) {
    std::vector<Call> top;
    std::string container;
    for (Placed layer : layers) {
        if (!layer.path.empty())
            std::tie(container, layer.call.label) = splitKey(layer.path);
        std::vector<Call>* level = &top;
        std::istringstream names(container);
        for (std::string name; std::getline(names, name, '.'); level = &level->back().children)
            if (level->empty() || level->back().label != name)
                level->push_back({.label = name, .name = "Sequential"});
        level->push_back(std::move(layer.call));
    }
    settleLabels(top);
    return formatCalls(top);
}

std::string describe(const Geometry& geometry, const std::vector<Shape>& convolutions) {
    const auto each = [&](std::uint64_t mask, bool isPadding) {
        return joined(mapped(rowsInOrder(std::ssize(convolutions)), [&](std::int64_t at) {
            const bool isOn = hasBit(mask, at);
            return std::to_string(isPadding ? (isOn ? (convolutions[at][2] - 1) / 2 : 0) : isOn ? 2 : 1);
        }));
    };
    return concat("strides (", each(geometry.strided, false), "), padding (", each(geometry.padded, true), "), pools (",
                  each(geometry.pooled, false), ')');
}

std::vector<GuessedNetwork> guessesFor(const std::vector<LayerGroup>& groups, const Shape& input,
                                       const GuessStyle& style) {
    std::vector<Shape> convolutions;
    std::int64_t features = 0;
    for (const LayerGroup& group : groups) {
        const Shape weight = group.shapeOf("weight");
        if (weight.size() == 4)
            convolutions.push_back(weight);
        else if (weight.size() == 2 && features == 0)
            features = weight[1];
    }
    const bool fromImages = input.size() > 1 || (input.empty() && (features == 784 || features == 3072));
    std::vector<GuessedNetwork> guesses;
    const std::vector<Geometry> geometries =
        convolutions.empty() ? std::vector{Geometry()} : likelyGeometries(convolutions, features, input);
    for (const Geometry& geometry : geometries) {
        const std::string text = textFor(layersFor(groups, geometry, style, fromImages));
        try {
            [[maybe_unused]] const Network checked(text, geometry.input);
        } catch (const Error&) {
            continue;
        }
        guesses.push_back({text, geometry.input, describe(geometry, convolutions)});
    }
    return guesses;
}

} // namespace

std::vector<GuessedNetwork> guessNetworks(const StateDict& state, const Shape& input, const GuessStyle& style) {
    constexpr std::size_t mostLayers = 200;
    const std::vector<LayerGroup> groups = groupByLayer(state);
    if (groups.empty() || groups.size() > mostLayers)
        throw Error("Cairn proposes networks for files of 1 to ", mostLayers, " layers, and this has ", groups.size(),
                    '.');
    // It names a tensor that no layer has, which says more than the failure to form a chain.
    for (const LayerGroup& group : groups)
        layerWith(group, false);
    std::vector<GuessedNetwork> guesses;
    for (const std::vector<LayerGroup>& order : likelyOrders(groups))
        extend(guesses, guessesFor(order, input, style));
    if (guesses.empty())
        throw Error("Cairn cannot propose a network: the file's layers do not form one chain. Write it yourself.");
    return guesses;
}

std::string limitsOfGuess(const StateDict& state) {
    const bool hasBlocks = std::ranges::any_of(state, [](const NamedArray& named) {
        return mentions(named.name, {"layer1.0.", "block", "downsample", "shortcut", "residual", "skip"});
    });
    return concat("Keys do not show skip connections, dropout or a last activation, so these are unknown",
                  hasBlocks ? ". The names here suggest skip connections, which this plain chain lacks." : ".");
}

} // namespace cairn
