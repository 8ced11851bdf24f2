#pragma once

#include "core/network/network.h"

#include <array>
#include <set>

namespace cairn {

/// An input, one call of a module, or the functions that one line of source calls in a row.
struct OutlineNode {
    enum class Kind { Input, Layer, Container, Functions };

    Kind kind;
    std::string path;
    /// "Conv2d(3, 64, 7)", "Bottleneck", "add, relu"
    std::string text;
    int line = 0;
    int parent = -1;
    /// Its path from its parent.
    std::string name;
    int depth = 0;
    /// "[N, 64, 56, 56]", for a batch of N rows.
    std::string shape;
    /// Those that it computes with.
    std::int64_t parameters = 0;
    /// "fc.weight [10, 64]". A container lists none.
    std::vector<std::string> keys;
    /// The nodes whose results it reads. A container is not among them, and has none.
    std::vector<int> sources;
};

/// A network from Python as a tree, in the order in which it runs, with each container before its contents.
using ModuleOutline = std::vector<OutlineNode>;

/// It traces the network again, in training, where Dropout shows. Without a graph, it has only the modules.
ModuleOutline moduleOutlineOf(const Network& network);
/// For a graph that is at hand.
ModuleOutline moduleOutlineOf(const Network& network, const Graph& graph);

/// The paths of the containers that show their contents.
using Unfolded = std::set<std::string>;

/// As many whole levels as leave it short.
Unfolded firstUnfolded(const ModuleOutline& outline);

/// A node that is on show. A result that skips rows runs beside them, in a lane.
struct FoldedRow {
    static constexpr int mostLanes = 6;
    /// For each lane, the row whose result is in it, or -1.
    using Lanes = std::array<int, mostLanes>;

    int node;
    bool isOpen = false;
    /// The rows that it reads.
    std::vector<int> sources;
    /// Their names. Empty where it reads just the row above.
    std::vector<std::string> reads;
    /// Whether a result comes straight from above, and whether one goes straight down.
    bool isFed = false;
    bool feeds = false;
    Lanes above{};
    Lanes below{};
};

std::vector<FoldedRow> foldedRows(const ModuleOutline& outline, const Unfolded& unfolded);

} // namespace cairn
