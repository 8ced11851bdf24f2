#include "core/base/dotted_path.h"

#include <algorithm>

namespace cairn {

std::string childPath(std::string_view parent, std::string_view name) {
    return std::string(parent).append(parent.empty() ? "" : ".").append(name);
}

std::pair<std::string, std::string> splitKey(const std::string& key) {
    const std::size_t dot = key.rfind('.');
    return {dot == std::string::npos ? "" : key.substr(0, dot), key.substr(dot + 1)};
}

bool isWithinAny(std::string_view key, const std::vector<std::string>& layers) {
    return std::ranges::any_of(layers, [&](const auto& layer) { return key == layer || key.starts_with(layer + '.'); });
}

} // namespace cairn
