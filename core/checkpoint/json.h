#pragma once

#include "core/base/value.h"

namespace cairn {

/// Plain data as JSON, with keys in order. NaN and infinity, which JSON lacks, become null.
std::string formatJson(const Value& value, int indent = -1);

} // namespace cairn
