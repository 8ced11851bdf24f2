#pragma once

#include "core/base/progress.h"
#include "core/data/images/catalogue.h"
#include "core/data/images/image_set.h"

namespace cairn {

/// Decodes every image to one shape, and fills in the count, shape, pixels and bits of the result. What `options` leave
/// open is settled by the first `deciding` images, so that adding a test part cannot change a network's input.
ImageSet decodeList(const ImageList& list, std::int64_t deciding, const ImageOptions& options,
                    std::vector<std::string>& notes, const Progress& progress);

} // namespace cairn
