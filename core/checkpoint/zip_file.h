#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/checkpoint/source.h"

namespace cairn {

/// Reads what `torch.save` has written since PyTorch 1.6, or a TorchScript archive.
Checkpoint readZipFile(Source& source);

} // namespace cairn
