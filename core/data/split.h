#pragma once

#include "core/data/source.h"

namespace cairn {

enum class Split { Fit, Validation, Test };

std::string_view splitName(Split split);

/// Some rows of a part, in the order in which they are used.
struct Selection {
    Part part;
    std::vector<std::int64_t> rows;
};

Selection allRows(const Part& part);
/// The order of `torch.randperm(count, generator=torch.Generator().manual_seed(seed))`.
std::vector<std::int64_t> seededPermutation(std::int64_t count, std::int64_t seed);

/// Fit, validation and test rows. Rows without a target are left out, with a note.
std::array<Selection, 3> splitRows(const Source& source, const DataSpec& spec, std::int64_t seed,
                                   std::vector<std::string>& notes);

} // namespace cairn
