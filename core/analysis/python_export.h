#pragma once

#include "core/analysis/model.h"

namespace cairn {

struct Exported {
    std::vector<std::string> files;
    std::vector<std::string> notes;
};

/// Writes plain PyTorch for one of Cairn's checkpoints. The user's names go into JSON, and never into code.
/// `data` may be null, and then train.py has nothing to train on. Throws an Error rather than overwrite a file.
Exported exportToPython(const RunCheckpoint& checkpoint, const Dataset* data, const Path& folder);

} // namespace cairn
