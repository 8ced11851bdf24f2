#pragma once

#include "core/data/arrays/input_array.h"
#include "core/data/source.h"

namespace cairn {

/// Throws an Error for settings that are not for arrays, or that name an array which is not there.
void requireSettingsForArrays(const Part& part, const DataSpec& spec);

/// The arrays that data.columns names, or else all that can be used, each with its field but with no scaling yet.
/// What is left out, and what is taken for pixels or ids, goes into `notes`.
std::vector<InputArray> chooseArrays(const Part& part, const DataSpec& spec, std::vector<std::string>& notes);

/// Channels, height and width, if rows of pixels of this shape are one image each. Otherwise the same shape.
Shape asPyTorchImage(const Shape& row);

} // namespace cairn
