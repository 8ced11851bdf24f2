#include "core/model/guess.h"

#include "core/base/dotted_path.h"
#include "core/model/layer_groups.h"
#include "core/model/match.h"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

/// What a file does not say about its convolutions.
struct Geometry {
    bool padded = false;
    /// One bit for each convolution that a 2×2 max pool follows.
    std::uint32_t pools = 0;
    bool averaged = false;
};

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

Call callFor(const LayerGroup& group, bool onImages, bool padded) {
    const Shape weight = group.shapeOf("weight");
    const char* const bias = group.shapes.contains("bias") ? "" : ", bias=False";
    std::string text;
    if (const Shape mean = group.shapeOf("running_mean"); mean.size() == 1)
        text = concat(onImages ? "BatchNorm2d(" : "BatchNorm1d(", mean[0], weight.empty() ? ", affine=False)" : ")");
    else if (weight.size() == 2)
        text = concat("Linear(", weight[1], ", ", weight[0], bias, ')');
    else if (weight.size() == 4)
        text = concat("Conv2d(", weight[1], ", ", weight[0], ", (", weight[2], ", ", weight[3], "), padding=(",
                      padded ? weight[2] / 2 : 0, ", ", padded ? weight[3] / 2 : 0, ')', bias, ')');
    else if (weight.size() == 1)
        text = concat(*bias ? "PReLU(" : "LayerNorm(", weight[0], ')');
    if (text.empty() || group.path.empty())
        throw Error("Cairn cannot propose a network: none of its layers has a tensor like ",
                    inQuotes(childPath(group.path, group.shapes.begin()->first)), ' ',
                    formatShape(group.shapes.begin()->second), '.');
    Call call = parseCall(text, "layer");
    if (weight.size() == 4) {
        call = Network(text).calls()[0];
        call.comment = "padding and stride guessed";
    }
    return call;
}

std::vector<Placed> layersFor(const std::vector<LayerGroup>& groups, const Geometry& geometry, bool fromImages) {
    std::vector<Placed> layers;
    bool onImages = false;
    bool activated = true;
    int convolutions = 0;
    for (const LayerGroup& group : groups) {
        const Call call = callFor(group, onImages, geometry.padded);
        const bool isConvolution = call.name == "Conv2d";
        if (isConvolution || call.name == "Linear") {
            if (!std::exchange(activated, false))
                layers.push_back({guessed("ReLU")});
            if (onImages && convolutions <= 32 && (geometry.pools >> (convolutions - 1) & 1))
                layers.push_back({guessed("MaxPool2d(2)")});
            if (onImages && !isConvolution && geometry.averaged)
                layers.push_back({guessed("AdaptiveAvgPool2d(1)")});
            if (!isConvolution && (onImages || (layers.empty() && fromImages)))
                layers.push_back({guessed("Flatten")});
            onImages = isConvolution;
            convolutions += isConvolution;
        }
        activated = activated || call.name == "PReLU";
        layers.push_back({call, group.path});
    }
    return layers;
}

/// Labels only the layers whose position is not already their name.
void settleLabels(std::vector<Call>& calls) {
    std::set<std::string> taken;
    for (const Call& call : calls)
        taken.insert(call.label);
    for (std::size_t position = 0; position < calls.size(); ++position) {
        Call& call = calls[position];
        if (call.label == std::to_string(position))
            call.label.clear();
        else if (call.label.empty() && taken.contains(std::to_string(position)))
            call.label = concat(lowercased(call.name), '_', position);
        settleLabels(call.children);
    }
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

/// The likeliest first: a pool after every convolution, and then after fewer, later ones.
std::vector<Geometry> geometriesFor(std::int64_t convolutions) {
    std::vector<std::uint32_t> patterns;
    const std::uint32_t all = (1U << std::min<std::int64_t>(convolutions, 8)) - 1;
    for (std::uint32_t pattern = 0; pattern <= all; ++pattern)
        patterns.push_back(all - pattern);
    std::ranges::stable_partition(patterns, [&](auto bits) { return bits == all || bits == (all & 0xAA); });
    std::vector<Geometry> geometries;
    for (const std::uint32_t pattern : patterns)
        for (const bool padded : {false, true})
            geometries.push_back({padded, pattern});
    return geometries;
}

std::vector<Shape> inputsToTry(const Shape& firstWeight, const Shape& input) {
    std::vector<Shape> inputs;
    if (firstWeight.size() != 4)
        return {{}};
    if (input.size() == 3)
        inputs.push_back(input);
    for (const std::int64_t side : firstWeight[1] == 1 ? Shape{28, 32, 64} : Shape{32, 64, 128, 224, 28})
        inputs.push_back({firstWeight[1], side, side});
    return inputs;
}

} // namespace

std::string guessNetwork(const StateDict& state, const Shape& input) {
    constexpr std::size_t mostLayers = 200;
    const std::vector<LayerGroup> groups = groupByLayer(state);
    if (groups.empty() || groups.size() > mostLayers)
        throw Error("Cairn proposes networks for files of 1 to ", mostLayers, " layers, and this has ", groups.size(),
                    '.');
    const auto convolutions =
        std::ranges::count_if(groups, [](auto& group) { return group.shapeOf("weight").size() == 4; });
    const Shape first = groups[0].shapeOf("weight");
    const bool fromImages =
        input.size() == 3 || (input.empty() && first.size() == 2 && (first[1] == 784 || first[1] == 3072));

    const auto attempt = [&](const Geometry& geometry, const Shape& shape) {
        const std::vector<Placed> layers = layersFor(groups, geometry, fromImages);
        try {
            std::string text = textFor(layers);
            [[maybe_unused]] const Network checked(text, shape);
            return text;
        } catch (const Error&) {
            return std::string();
        }
    };
    // Where the first Linear takes just one value for each channel, the image was averaged away.
    if (std::string text = attempt({.padded = true, .averaged = true}, {}); !text.empty())
        return text;
    // The search cannot help layers that do not chain at any size.
    if (convolutions > 0 && !attempt({}, {}).empty())
        for (const Shape& shape : inputsToTry(first, input))
            for (const Geometry& geometry : geometriesFor(convolutions))
                if (std::string text = attempt(geometry, shape); !text.empty())
                    return text;
    throw Error("Cairn cannot propose a network: the file's layers do not form one chain in the order of its keys. "
                "Write the network yourself.");
}

} // namespace cairn
