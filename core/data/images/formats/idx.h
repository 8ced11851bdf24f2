#pragma once

#include "core/base/progress.h"
#include "core/data/images/catalogue.h"

namespace cairn {

/// Whether the name ends as MNIST's do: in idx3-ubyte for images or idx1-ubyte for labels, with or without .gz.
bool isIdxFile(const Path& file);

/// The images in these IDX files, without labels. Files of labels are passed over.
ImageCatalogue catalogueIdx(const std::vector<Path>& files, const Progress& progress);

/// Gives a list from catalogueIdx the labels in the file beside its own.
void addIdxLabels(ImageList& list, const Progress& progress);

} // namespace cairn
