#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// A network's text after an edit. Layers are counted as Network::modules() lists them, and one that is not there
/// stands for the last. The text need only parse: its layers may be unknown, or not fit together.
struct EditedNetwork {
    std::string text;
    /// The layer that was added or moved, or the one that took the place of a removed one.
    int layer = 0;
};

EditedNetwork withLayerAdded(std::string_view text, int after, std::string_view layer);
/// The only layer of a container stays.
EditedNetwork withLayerRemoved(std::string_view text, int layer);
/// One place up for -1 and down for 1, within its container.
EditedNetwork withLayerMoved(std::string_view text, int layer, int step);

/// What can be added, in groups of a kind.
std::vector<std::vector<std::string_view>> layerExamples();

/// The layers that end before this place in the text.
std::string layersBefore(std::string_view text, std::size_t offset);

} // namespace cairn
