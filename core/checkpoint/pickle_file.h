#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/file_source.h"

namespace cairn {

bool looksLikePickle(std::string_view file);
/// Reads a legacy `torch.save` file, which is five pickles and then the storages, or else one plain pickle.
Checkpoint readPickleFile(FileSource& source);

} // namespace cairn
