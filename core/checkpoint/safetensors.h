#pragma once

#include "core/checkpoint/checkpoint.h"

namespace cairn {

constexpr std::string_view safetensorsMetadata = "__metadata__";

bool looksLikeSafetensors(std::string_view file);
/// The root is a dict of the tensors, with `__metadata__` among its attributes.
Checkpoint readSafetensors(const Bytes& file);

struct SafetensorsLayout {
    /// With its length before it.
    std::string header;
    /// In the order in which their bytes follow.
    std::vector<Array> tensors;
};

SafetensorsLayout layOutSafetensors(const StateDict& state, const Value& metadata);

} // namespace cairn
