#pragma once

#include "core/base/file.h"
#include "core/base/value.h"

namespace cairn {

/// Writes what `torch.save` would, in a form that `torch.load(weights_only=True)` accepts, so an Object is an Error.
/// The bytes depend on the value alone: each tensor gets a row-major storage of its own.
void saveCheckpoint(const Path& path, const Value& root);

/// Throws an Error for a dtype that safetensors does not have.
void saveSafetensors(const Path& path, const StateDict& state);

} // namespace cairn
