#pragma once

#include "core/analysis/loading/loaded_model.h"
#include "core/run/training/replay.h"

namespace cairn {

/// A checkpoint file, or any epoch of a run.
struct CheckpointRef {
    Path path;
    std::optional<std::int64_t> epoch;
    /// Which of the file's sets of weights.
    std::optional<std::string> location;

    /// "first/best.pt", "first, epoch 20"
    std::string name() const;
    /// The run that it belongs to; empty if none.
    Path run() const;
};

/// Opens what a CheckpointRef names, and keeps each run's data and replay for the next time. For one thread at a time.
class CheckpointOpener {
public:
    RunCheckpoint checkout(const CheckpointRef& ref, const Path& movedData, const Progress& progress);
    /// For any of Cairn's own checkpoints, even in a run that is training.
    LoadedModel model(const CheckpointRef& ref, const ModelOptions& options, const Progress& progress);

private:
    Replayer& replayerOf(const Path& run, const Path& movedData);

    struct Kept {
        std::filesystem::file_time_type changed;
        std::unique_ptr<Replayer> replayer;
    };
    std::map<Path, Kept> m_runs;
};

} // namespace cairn
