#pragma once

#include "core/data/source.h"
#include "core/platform/file.h"

namespace cairn {

/// An .npz file, with the validation and test rows that its names mark; or an .npy file, with its targets beside it.
Source readArraySource(const Path& path);

/// Arrays to predict, which need no target. `leader` is the array that the network takes first.
ArraySet readUnlabelledArrays(const Path& path, std::string_view leader);

} // namespace cairn
