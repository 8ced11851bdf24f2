#pragma once

#include "core/base/value.h"
#include "core/checkpoint/pickle/pickler.h"
#include "core/platform/file.h"

namespace cairn {

/// Writes what `torch.save` would, and throws an Error at anything that `torch.load(weights_only=True)` would refuse.
void saveCheckpoint(const Path& path, const Value& root, Pickling pickling = Pickling::ByValue);

/// `metadata` is a dict of texts, or None. Throws an Error for a dtype that safetensors does not have.
void saveSafetensors(const Path& path, const StateDict& state, const Value& metadata = {});

} // namespace cairn
