#pragma once

#include <string>
#include <vector>

namespace cairn {

struct Preset {
    std::string name;
    std::string network;
    bool forImages = false;
};

/// The first for tables and the first for images are where new data starts.
const std::vector<Preset>& networkPresets();

} // namespace cairn
