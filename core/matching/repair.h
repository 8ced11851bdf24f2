#pragma once

#include "core/matching/match.h"

namespace cairn {

/// A change to a file's keys, or to a network, that makes more of the file load.
struct Repair {
    /// "fold", "prefix", "renumber", "rename", "width", "drop", or "head".
    std::string kind;
    /// One sentence.
    std::string description;
    /// From the file's key to its new one, or to nothing where it is left out.
    std::vector<std::pair<std::string, std::string>> renames;
    /// The network to use instead, for a repair of that side.
    std::string network;
    /// Tensors that take the place of those which are renamed to their keys.
    StateDict computed;

    /// It changes neither side, but lets a load leave the head out.
    bool isNewHead() const { return kind == "head"; }
};

/// Repairs to make in order: each is for the outcome of those before it. None, unless together they help.
std::vector<Repair> proposeRepairs(const StateDict& file, const Network& network);

StateDict applyRepair(const StateDict& file, const Repair& repair);

} // namespace cairn
