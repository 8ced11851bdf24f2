#pragma once

#include "core/run/storage/metrics_file.h"
#include "core/run/storage/run_checkpoint.h"
#include "core/run/storage/run_folder.h"

namespace cairn {

/// A run as its folder holds it.
struct StoredRun {
    RunFolder folder;
    /// From the newest sound checkpoint.
    RunRecord record;
    RunState latest;
    /// All of metrics.csv, which after a crash or a divergence goes on past `latest`.
    History history;
    std::vector<std::string> notes;
};

StoredRun openRun(const Path& folder);

/// The newest checkpoint in the folder, up to `epoch`, that is undamaged. Throws an Error if there is none.
RunCheckpoint nearestCheckpoint(const RunFolder& folder, std::int64_t epoch);

/// The file that a path stands for: a run stands for its best.pt.
Path checkpointFile(const Path& runOrFile);

/// A sentence if this machine cannot promise the bits of the one that made the record; otherwise empty.
std::string machineCaveat(const Machine& recorded);

} // namespace cairn
