#pragma once

#include "core/base/value.h"
#include "core/checkpoint/binary.h"

#include <bitset>
#include <deque>

namespace cairn {

using NodeId = std::uint32_t;

/// One object that a pickle describes. Nodes refer to each other by position, so a cycle owns nothing.
struct PickleNode {
    enum class Kind : std::uint8_t {
        /// `leaf` is None, a number, text or bytes.
        Leaf,
        /// `leaf` is "module.name".
        Global,
        List,
        Tuple,
        Set,
        Dict,
        /// `callee` applied to `arguments`, then given `items` and `state`.
        Call,
        /// Something stored outside the pickle, which `arguments` identifies.
        Persistent,
    };

    /// Every graph starts with None, so an unset reference means that.
    static constexpr NodeId none = 0;

    Kind kind = Kind::Leaf;
    /// Whether `items` holds keys and values in turn.
    bool keyed = false;
    NodeId callee = none;
    NodeId arguments = none;
    NodeId state = none;
    Value leaf;
    std::vector<NodeId> items;
};

struct PickleGraph {
    std::deque<PickleNode> nodes;
    NodeId root = PickleNode::none;
    int protocol = 1;
    std::bitset<256> opcodesUsed;
    /// Whether it has a Python 2 string that is not UTF-8.
    bool hasBinaryString = false;
};

/// Follows one pickle's instructions up to its end, and only records what they would import and call.
PickleGraph readPickle(Cursor& cursor, std::int64_t mostInstructions);

} // namespace cairn
