#pragma once

#include "core/run/storage/stored_run.h"
#include "core/run/training/session.h"

namespace cairn {

/// Tensors to start from in place of the seed's. Each is the network's, but some may be absent.
struct StartingWeights {
    Path file;
    StateDict tensors;
    /// As in Origin.
    std::string caveat;
};

/// Makes the folder of a new run. Whatever is wrong with the experiment is found before anything is written.
ReadyRun startRun(const Experiment& experiment, std::shared_ptr<const Dataset> data, const Path& folder,
                  const std::optional<StartingWeights>& weights = std::nullopt);

/// Makes the folder of a run that goes on from where `run` stands. `best` is as for RunFiles::create().
ReadyRun createRun(LiveRun run, std::shared_ptr<const Dataset> data, const Path& folder, History history = {},
                   const RunCheckpoint* best = nullptr);

struct ResumeOptions {
    /// Such as "train.epochs=100", which is the new total. Only settings that change no epoch's numbers are taken.
    std::vector<std::string> overrides;
    Path movedData;
};

/// Goes on from the folder's latest checkpoint.
ReadyRun resumeRun(const Path& folder, const ResumeOptions& options = {}, const Progress& progress = {});

/// The settings that decide the numbers, and that experiment.toml no longer gives as the checkpoints do.
std::vector<SettingChange> editsToExperiment(const StoredRun& run);

} // namespace cairn
