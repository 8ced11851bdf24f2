#pragma once

#include "core/base/value.h"

namespace cairn {

/// The value as Cairn had it before saving, which escapes the bytes of text that is not UTF-8, as a path may be.
/// Opening leaves them escaped, because all the text of an opened file is valid.
Value withTextRestored(const Value& saved);

} // namespace cairn
