#include "core/model/layer_groups.h"

#include "core/base/dotted_path.h"
#include "core/model/match.h"

#include <algorithm>
#include <cstring>

namespace cairn {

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
        std::ranges::stable_sort(groups, [](const LayerGroup& first, const LayerGroup& second) {
            return ::strverscmp(first.path.c_str(), second.path.c_str()) < 0;
        });
    return groups;
}

std::vector<LayerGroup> groupByLayer(const StateDict& state) {
    std::vector<std::pair<std::string, Shape>> keys;
    keys.reserve(state.size());
    for (const auto& [name, array] : state)
        keys.emplace_back(name, array.shape());
    return groupByLayer(keys);
}

} // namespace cairn
