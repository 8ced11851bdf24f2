#pragma once

#include "core/data/data_spec.h"
#include "core/platform/file.h"

namespace cairn {

/// Throws an Error if saving `file` would overwrite, by whatever name or link, part of a run or a sweep, or anything
/// that is read for `data` or for one of the `sources`. A run, or one of Cairn's checkpoints, brings its own data.
void requireExpendable(const Path& file, std::vector<Path> sources = {}, const DataSpec& data = {});

} // namespace cairn
