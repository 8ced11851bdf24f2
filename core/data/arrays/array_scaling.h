#pragma once

#include "core/data/arrays/input_array.h"
#include "core/data/selection.h"

namespace cairn {

/// Gives each input of floats its axis, its scaling, and what the fit rows have shown of it.
void fitArrayScalings(std::vector<InputArray>& inputs, const Selection& fit, const DataSpec& spec,
                      std::vector<std::string>& notes);

} // namespace cairn
