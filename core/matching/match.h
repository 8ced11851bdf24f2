#pragma once

#include "core/network/network.h"

namespace cairn {

struct KeyMatch {
    enum class Status {
        Matched,
        /// It loads, converted to the network's dtype.
        OtherDtype,
        /// BatchNorm's batch counter, which files from before PyTorch 0.4.1 lack. It loads as 0.
        Defaulted,
        SizeMismatch,
        Missing,
        Unexpected,
    };

    std::string key;
    Status status = Status::Matched;
    /// Each is empty on the side that lacks the key.
    std::optional<Shape> fileShape;
    std::optional<Shape> networkShape;
    DType fileDtype = DType::Float32;
    /// Where Python source has made the tensor: "model.py, line 12". Otherwise it is empty.
    std::string place;

    bool loads() const { return status == Status::Matched || status == Status::OtherDtype; }
    /// "matched", "size mismatch", "converted from float16"
    std::string statusText() const;
};

/// What `load_state_dict` would make of a file and a network.
struct MatchReport {
    /// The network's keys in order, and then the file's others in the order that PyTorch lists them.
    std::vector<KeyMatch> rows;
    /// As PyTorch's message names it.
    std::string networkClass = "Sequential";

    std::vector<std::string> keys(KeyMatch::Status status) const;
    std::int64_t loadable() const;
    /// Whether a strict load succeeds.
    bool matches() const;
    /// "3 size mismatches", "2 missing keys and 2 unexpected keys"
    std::string faults() const;
    /// One sentence.
    std::string verdict() const;
    /// The text of PyTorch's RuntimeError, or empty.
    std::string pytorchError() const;
    std::vector<std::string> notes() const;
};

/// A size that the network leaves open takes the file's. `metadata` is the state dict's `_metadata`, if it has one.
MatchReport matchKeys(const StateDict& file, const Network& network, const Value& metadata = {});

} // namespace cairn
