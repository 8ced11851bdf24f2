#pragma once

#include "core/data/arrays/stored_array.h"
#include "core/platform/file.h"

namespace cairn {

/// Whether it ends in .npy or .npz.
bool hasArrayName(const Path& file);

/// The arrays of an .npz file in their order, or that of an .npy file, which is named "x". Each is contiguous, aligned
/// and in memory. Throws an Error if one holds anything but numbers or bools. Nothing in the file is run.
StateDict readArrays(const Path& path);
/// The same, but with the arrays that hold something else.
std::vector<StoredArray> readStoredArrays(const Path& path);

/// Writes an .npz file as numpy.savez does, through replaceFile().
void writeArrays(const Path& path, const StateDict& arrays);

} // namespace cairn
