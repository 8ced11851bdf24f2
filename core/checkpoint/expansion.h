#pragma once

#include "core/base/value.h"

namespace cairn {

/// Throws an Error if the text or the tensors met in a walk through `root` are out of proportion to the file.
void checkExpansion(const Value& root, std::int64_t fileSize);

} // namespace cairn
