#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/file_source.h"

namespace cairn {

/// Reads what `torch.save` wrote in PyTorch 0.1: a tar archive of "sys_info", "pickle", "tensors" and "storages".
/// Nothing for any other file.
std::optional<Checkpoint> readTarFile(FileSource& source);

} // namespace cairn
