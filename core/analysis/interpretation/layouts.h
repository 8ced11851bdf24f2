#pragma once

#include "core/analysis/interpretation/file_hints.h"
#include "core/analysis/interpretation/reading.h"
#include "core/data/dataset.h"

namespace cairn {

/// `reading` with each common way to turn the table's columns into inputs, or with each common size of image.
/// What the file names comes first, and then the data as it is. Whether a network can take them is not looked at.
/// Arrays have only their own layout, and for pixels PyTorch's.
std::vector<Reading> commonLayouts(const Reading& reading, const Dataset& data, const FileHints& hints);

/// `reading` with images of this shape.
Reading withImages(Reading reading, const Shape& shape);

} // namespace cairn
