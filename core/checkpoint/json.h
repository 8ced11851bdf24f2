#pragma once

#include "core/base/value.h"

namespace cairn {

/// Throws an Error, worded for a file's header, if the text is no JSON or is past the limits of a checkpoint.
Value parseJson(std::string_view text);

/// Plain data as JSON, with keys in order. NaN and infinity, which JSON lacks, become null.
std::string formatJson(const Value& value, int indent = -1);

} // namespace cairn
