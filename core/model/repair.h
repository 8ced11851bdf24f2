#pragma once

#include "core/model/match.h"

namespace cairn {

/// A change to a file's keys, or to a network, that makes more of the file load.
struct Repair {
    /// "prefix", "renumber", "rename", "width" or "drop".
    std::string kind;
    /// One sentence.
    std::string description;
    /// From the file's key to its new one, or to nothing where it is left out.
    std::vector<std::pair<std::string, std::string>> renames;
    /// The network to use instead, for a repair of that side.
    std::string network;
};

/// Repairs to make in order: each is for the outcome of those before it.
std::vector<Repair> proposeRepairs(const StateDict& file, const Network& network);

/// The file with a repair's renames made. Its tensors are not touched.
StateDict applyRenames(const StateDict& file, const Repair& repair);

} // namespace cairn
