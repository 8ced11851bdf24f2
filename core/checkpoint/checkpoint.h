#pragma once

#include "core/base/value.h"
#include "core/platform/file.h"

namespace cairn {

/// Something in a file that `torch.load(weights_only=True)` would not accept.
struct Refusal {
    std::string name;
    std::string reason;
};

struct Checkpoint {
    Path path;
    /// "zip", "legacy", "tar", "safetensors", "torchscript" or "pickle".
    std::string format;
    Value root;
    /// Empty if `torch.load(weights_only=True)` opens this file.
    std::vector<Refusal> refusals;
    /// Whole sentences on what is unusual about the file, or is shown otherwise than Python would.
    std::vector<std::string> notes;
    /// The whole file.
    Bytes bytes;
};

/// Reads the structure and leaves the tensors in the mapped file. Nothing that the file names is imported or called.
/// Throws an Error that says what the file is instead, or what is wrong with it.
Checkpoint openCheckpoint(const Path& path);
/// The same for bytes in memory. The path only names them.
Checkpoint readCheckpoint(const Bytes& file, const Path& path);

/// Reads the whole file, which opening does not, and throws an Error if a record differs from its checksum.
/// Only zip files have checksums; any other file passes.
void verifyChecksums(const Checkpoint& checkpoint);

/// Whether this is a folder that torch.distributed.checkpoint wrote, or one of its shards. They go by the name, because
/// a shard starts as any checkpoint does.
bool isDistributedCheckpoint(const Path& path);
/// Whether a file is named as checkpoints usually are. Opening goes by the contents, not by this.
bool hasCheckpointName(const Path& file);

} // namespace cairn
