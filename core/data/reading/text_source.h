#pragma once

#include "core/base/bytes.h"
#include "core/data/reading/rows.h"
#include "core/data/reading/table_options.h"

namespace cairn::reading {

/// The rows of a mapped text file, split at the delimiter that is set, or else at the one that fits its head best.
RowSource textSource(const Bytes& mappedFile, const TableOptions& options, Notes& notes);

} // namespace cairn::reading
