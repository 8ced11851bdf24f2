#include "core/matching/recognition.h"

#include "core/base/dotted_path.h"
#include "core/network/network.h"
#include "core/network/operations/catalog.h"

#include <algorithm>

namespace cairn {
namespace {

/// Each example that has tensors, as it is and with each switch off that takes some of them away.
std::vector<Module> specimens() {
    std::vector<Module> all;
    const auto add = [&](const Call& call) { all.push_back(Network(formatCall(call)).root().children[0]); };
    for (const OperationKind* kind : layerKinds()) {
        if (kind->sizes.empty())
            continue;
        // The example's options, such as its padding, say nothing about the file.
        Call call = parseCall(kind->example, "layer");
        std::erase_if(call.arguments, [](const Argument& argument) { return !argument.keyword.empty(); });
        add(call);
        const Arguments arguments = all.back().arguments;
        for (const std::string name : {"bias", "affine"}) {
            if (arguments.has(name)) {
                Call without = call;
                without.arguments.push_back({name, false});
                add(without);
            }
        }
    }
    std::erase_if(all, [](const Module& layer) { return layer.entries.empty(); });
    return all;
}

bool isPartOf(const LayerGroup& group, const Entry& entry) {
    const auto found = group.shapes.find(splitKey(entry.key).second);
    return entry.role == Entry::Role::Counter ||
           (found != group.shapes.end() && found->second.size() == entry.shape.size());
}

} // namespace

Module layerWith(const LayerGroup& group, bool onImages) {
    static const std::vector<Module> known = specimens();
    const auto fitOf = [&](const Module& layer) {
        const bool fits = std::ranges::all_of(layer.entries, [&](auto& entry) { return isPartOf(group, entry); });
        return std::pair(fits ? layer.entries.size() : 0, (layer.output.size() == 3) == onImages);
    };
    Module layer = *std::ranges::max_element(known, {}, fitOf);
    if (fitOf(layer).first == 0 || group.path.empty())
        throw Error("Cairn cannot propose a network: none of its layers has a tensor like ",
                    inQuotes(childPath(group.path, group.shapes.begin()->first)), ' ',
                    formatShape(group.shapes.begin()->second), '.');
    takeSizes(*layer.kind, layer.arguments, group.shapeOf(splitKey(layer.entries[0].key).second));
    return layer;
}

} // namespace cairn
