#pragma once

#include "core/base/progress.h"
#include "core/data/images/image_set.h"
#include "core/platform/file.h"

namespace cairn {

/// True for a folder, an image file, an IDX file or a CIFAR batch. It goes by the name, and opens nothing.
bool holdsImages(const Path& source);

/// Images with classes, for training and scoring: class folders, IDX files or CIFAR batches.
/// `progress` is called on the calling thread only.
ImageSource readImages(const Path& source, const ImageOptions& options = {}, const Progress& progress = {});

/// Images to predict: one image file, every image below a folder, or IDX or CIFAR files (training part first).
/// The result has the notes.
ImageSet readUnlabelledImages(const Path& source, const ImageOptions& options, const Progress& progress = {});

} // namespace cairn
