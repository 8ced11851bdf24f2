#pragma once

#include "core/checkpoint/checkpoint.h"
#include "core/data/caveats.h"
#include "core/experiment/experiment.h"
#include "core/train/machine.h"
#include "core/train/trainer.h"

namespace cairn {

/// The format of Cairn's checkpoints and run folders. Every later version must open what this one wrote.
constexpr std::int64_t formatVersion = 2;

/// Where a run's first state came from.
struct Origin {
    enum class Kind { Seed, Weights, Branch, Python };

    Kind kind = Kind::Seed;
    /// The parent run, or the file that was loaded.
    Path source;
    /// Earlier epochs are history that this run cannot replay.
    std::int64_t epoch = 0;
    /// Says so if the first weights were fitted on rows that this run scores; usually empty.
    std::string caveat;
};

/// What stays the same all through a run.
struct RunRecord {
    Experiment experiment;
    Preprocessing preprocessing;
    std::string fingerprint;
    Machine machine;
    Origin origin;
    /// Where the data lay, by absolute paths, for when the run has moved away from it.
    DataSpec dataAsFound;
    /// As the Dataset has it. Format 1 records neither this nor the next.
    std::string validationFingerprint;
    /// Of the validation rows, with the origin's caveat.
    std::optional<ScoreContext> context;
};

/// A learning rate that the user set during training.
struct RateChange {
    /// The last epoch at the old rate.
    std::int64_t afterEpoch = 0;
    double rate = 0;
};

/// A run as it stands at the end of an epoch.
struct RunState {
    TrainerState trainer;
    Score validation;
    Best best;
    std::vector<RateChange> rateChanges;

    std::int64_t epoch() const { return trainer.epoch; }
};

/// Of two classes, the one that is said from this probability on.
struct Threshold {
    std::int64_t label = 1;
    double probability = 0.5;

    bool operator==(const Threshold&) const = default;
};

struct RunCheckpoint {
    RunRecord record;
    RunState state;
    /// It was chosen for these weights, so no later checkpoint inherits it.
    std::optional<Threshold> threshold;
};

/// The dictionary of a .pt file, with paths relative to `folder`.
Value toValue(const RunRecord& record, const RunState& state, const Path& folder,
              const std::optional<Threshold>& threshold = {});
/// Paths in it are relative to the file's own folder.
void saveRunCheckpoint(const Path& file, const RunRecord& record, const RunState& state,
                       const std::optional<Threshold>& threshold = {});

bool isRunCheckpoint(const Checkpoint& checkpoint);
/// Throws an Error for a file that is foreign, damaged, or from a later Cairn.
RunCheckpoint readRunCheckpoint(const Checkpoint& checkpoint);
/// Also checks the file's checksums.
RunCheckpoint loadRunCheckpoint(const Path& file);
/// The same, but empty in place of an Error.
std::optional<RunCheckpoint> loadIfSound(const Path& file);

/// An empty `loss` picks the one that fits.
Objective objectiveOf(std::string_view network, std::string_view loss, const Preprocessing& preprocessing);
Objective objectiveOf(const RunRecord& record);

} // namespace cairn
