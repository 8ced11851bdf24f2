#pragma once

#include "core/data/selection.h"
#include "widgets/base/table_view.h"

namespace cairn {

/// Some of a part's rows or images, after the columns of `lead`. `rowOf` gives the part's row for each of `lead`'s.
Rows withExamples(Rows lead, const Part& part, std::function<std::int64_t(std::int64_t)> rowOf);
QImage thumbnail(const ImageSet& images, std::int64_t index, int side);

} // namespace cairn
