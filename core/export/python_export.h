#pragma once

#include "core/analysis/loading/loaded_model.h"

namespace cairn {

struct Exported {
    std::vector<std::string> files;
    std::vector<std::string> notes;
};

/// Writes plain PyTorch for one of Cairn's checkpoints. The user's names go into JSON, and never into code.
/// Without the run's data, train.py has nothing to train on, and a note says so.
/// Throws an Error rather than overwrite a file.
Exported exportToPython(RunCheckpoint checkpoint, const Path& out, const Path& movedData = {},
                        const Progress& progress = {});

} // namespace cairn
