#pragma once

#include "core/base/value.h"
#include "core/checkpoint/zip/zip_archive.h"

namespace cairn {

/// Sorts each scripted module's attributes into `_parameters`, `_buffers` and `_modules`, as a pickled nn.Module has
/// them. The archive's code is only searched for the names of the first two.
Value asEagerModule(const Value& root, const Value& constants, ZipArchive& archive, const std::string& folder);

} // namespace cairn
