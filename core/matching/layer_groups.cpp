#include "core/matching/layer_groups.h"

#include "core/base/dotted_path.h"
#include "core/matching/match.h"
#include "core/platform/natural_order.h"

#include <algorithm>

namespace cairn {
namespace {

bool hasWidth(const LayerGroup& group) {
    return group.shapeOf("weight").size() > 1;
}

bool feeds(const Shape& earlier, const Shape& later) {
    return earlier.size() == later.size()
               ? earlier[0] == later[1]
               : earlier.size() > later.size() && earlier[0] > 0 && later[1] % earlier[0] == 0;
}

/// Orders the layers from `placed` on so that each feeds the next, keeping to their order where it can.
bool chain(std::vector<LayerGroup>& layers, std::ptrdiff_t placed, int& attemptsLeft) {
    const auto here = layers.begin() + placed;
    for (auto next = here; next != layers.end() && attemptsLeft-- > 0; ++next) {
        if (placed > 0 && !feeds(here[-1].shapeOf("weight"), next->shapeOf("weight")))
            continue;
        std::rotate(here, next, next + 1);
        if (chain(layers, placed + 1, attemptsLeft))
            return true;
        std::rotate(here, here + 1, next + 1);
    }
    return here == layers.end();
}

/// Each norm or PReLU goes behind the first layer of its width that has none like it. Empty if they form no chain.
std::vector<LayerGroup> chained(const std::vector<LayerGroup>& groups) {
    std::vector<LayerGroup> layers;
    std::vector<LayerGroup> others;
    std::ranges::partition_copy(groups, std::back_inserter(layers), std::back_inserter(others), hasWidth);
    if (int attempts = 20'000; !chain(layers, 0, attempts))
        return {};
    std::vector<LayerGroup> ordered;
    for (const LayerGroup& layer : layers) {
        ordered.push_back(layer);
        for (const bool isNorm : {true, false}) {
            const auto follower = std::ranges::find_if(others, [&](const LayerGroup& other) {
                const Shape& size = other.shapes.begin()->second;
                return (other.shapes.size() > 1) == isNorm &&
                       (size == Shape{layer.shapeOf("weight")[0]} || (!isNorm && size == Shape{1}));
            });
            if (follower != others.end()) {
                ordered.push_back(*follower);
                others.erase(follower);
            }
        }
    }
    ordered.insert(ordered.begin(), others.begin(), others.end());
    return ordered;
}

bool comesEarlierByName(const LayerGroup& first, const LayerGroup& second) {
    return isNaturallyBefore(first.path, second.path);
}

} // namespace

std::vector<LayerGroup> groupByLayer(const std::vector<std::pair<std::string, Shape>>& keys) {
    std::vector<LayerGroup> groups;
    std::map<std::string, std::size_t> positions;
    std::vector<std::string> order;
    for (const auto& [key, shape] : keys) {
        const auto [path, name] = splitKey(key);
        if (name == "num_batches_tracked")
            continue;
        const auto [position, isNew] = positions.emplace(path, groups.size());
        if (isNew)
            groups.push_back({path});
        groups[position->second].shapes[name] = shape;
        order.push_back(key);
    }
    if (std::ranges::is_sorted(order))
        std::ranges::stable_sort(groups, comesEarlierByName);
    return groups;
}

std::vector<LayerGroup> groupByLayer(const StateDict& state) {
    std::vector<std::pair<std::string, Shape>> keys;
    keys.reserve(state.size());
    for (const auto& [name, array] : state)
        keys.emplace_back(name, array.shape());
    return groupByLayer(keys);
}

std::vector<std::vector<LayerGroup>> likelyOrders(const std::vector<LayerGroup>& groups) {
    const std::vector<LayerGroup> other = chained(groups);
    if (other.empty() || std::ranges::equal(groups, other, {}, &LayerGroup::path, &LayerGroup::path))
        return {groups};
    // Positions in a Sequential are the order of running. Other sorted names say nothing about it.
    const bool areSortedNames = std::ranges::is_sorted(groups, comesEarlierByName) &&
                                !std::ranges::all_of(splitKey(groups[0].path).second, isDigit);
    return areSortedNames ? std::vector{other, groups} : std::vector{groups, other};
}

} // namespace cairn
