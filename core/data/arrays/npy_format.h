#pragma once

#include "core/checkpoint/file_source.h"
#include "core/data/arrays/stored_array.h"

namespace cairn {

bool looksLikeNpy(std::string_view file);

/// `contents` is the whole of `source`, or one of its records. The result has no name.
StoredArray parseNpy(const Bytes& contents, FileSource& source);

/// What comes before the elements, which follow in row-major order. NumPy must have the dtype.
std::string npyHeader(DType dtype, const Shape& shape);

} // namespace cairn
