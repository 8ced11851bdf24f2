#pragma once

#include "core/data/dataset.h"
#include "core/experiment/ending.h"
#include "core/run/storage/run_checkpoint.h"

namespace cairn {

/// A run in memory, with no files and no threads. Training and replay both advance one of these.
class LiveRun {
public:
    struct Epoch {
        EpochMetrics metrics;
        bool isBest = false;
        /// The fit loss or a weight is no longer finite.
        bool diverged = false;
    };

    /// At epoch 0, with the seed's weights.
    LiveRun(RunRecord record, const Dataset& data);

    /// Trains one epoch, from here on at `newRate` if one is given.
    Epoch advance(const Progress& progress = {}, std::optional<double> newRate = std::nullopt);
    /// Scores the weights as they are, and makes that the state's validation score.
    Score validate();
    /// The same for weights from a checkpoint, which are then the best until an epoch beats them.
    EpochMetrics scoreStart();

    RunState state() const;
    void restore(const RunState& state);

    /// With the loss and the thread count filled in.
    const RunRecord& record() const { return m_record; }
    std::int64_t epoch() const { return m_epoch; }
    const Best& best() const { return m_best; }
    const std::vector<RateChange>& rateChanges() const { return m_rateChanges; }
    std::optional<Ending> ending() const;
    std::vector<std::string> notes() const { return m_trainer->notes(); }

private:
    RunRecord m_record;
    std::unique_ptr<Trainer> m_trainer;
    std::int64_t m_epoch = 0;
    Score m_validation;
    Best m_best;
    std::vector<RateChange> m_rateChanges;
};

/// The record of a run that begins now, on this machine. Throws an Error for settings that cannot work together.
RunRecord newRecord(Experiment experiment, const Dataset& data, Origin origin = {});

} // namespace cairn
