#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/file_source.h"

namespace cairn {

/// Reads what `torch.save` has written since PyTorch 1.6, or a TorchScript archive.
Checkpoint readZipFile(FileSource& source);

} // namespace cairn
