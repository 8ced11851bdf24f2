#pragma once

#include "core/network/layer.h"

namespace cairn {

/// The layers of `after(main(x) + shortcut(x))`. The last two may be null.
struct Branches {
    std::vector<std::unique_ptr<Layer>> main;
    std::unique_ptr<Layer> shortcut;
    std::unique_ptr<Layer> after;
};

std::unique_ptr<Layer> makeSequential(LayerSite site, std::vector<std::unique_ptr<Layer>> layers);
std::unique_ptr<Layer> makeResidual(LayerSite site, Branches branches);

} // namespace cairn
