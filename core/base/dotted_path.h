#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cairn {

/// "model" and "0.weight" give "model.0.weight". The root's path is empty.
std::string childPath(std::string_view parent, std::string_view name);

/// "fc1" and "weight" of "fc1.weight". A key without a dot has an empty layer.
std::pair<std::string, std::string> splitKey(const std::string& key);

/// Whether a key is one of these, or belongs to one of these layers.
bool isWithinAny(std::string_view key, const std::vector<std::string>& layers);

} // namespace cairn
