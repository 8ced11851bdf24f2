#pragma once

#include "core/base/value.h"
#include "core/data/table.h"

namespace cairn {

/// As a checkpoint holds it.
Value toValue(const Spelling& spelling);
Spelling spellingFrom(const Value& stored);

} // namespace cairn
