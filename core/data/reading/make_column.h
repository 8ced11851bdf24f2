#pragma once

#include "core/data/reading/column_values.h"

namespace cairn::reading {

/// Gives a column the kind that is forced on it, or else the one that its cells show, and converts the cells.
Column makeColumn(ColumnCells cells, const ColumnContext& context);

} // namespace cairn::reading
