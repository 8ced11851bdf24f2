#pragma once

#include "core/data/splitting/split_choice.h"

namespace cairn {

struct SplitRows {
    SplitChoice choice;
    /// By Split.
    std::array<Selection, 3> selections;
};

/// Rows without a target are left out, with a note. `classes` is empty for regression.
SplitRows splitRows(const Source& source, const DataSpec& spec, const std::vector<std::string>& classes,
                    std::vector<std::string>& notes);

} // namespace cairn
