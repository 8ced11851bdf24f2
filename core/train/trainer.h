#pragma once

#include "core/base/progress.h"
#include "core/base/samples.h"
#include "core/train/device.h"
#include "core/train/metrics.h"
#include "core/train/objective.h"
#include "core/train/recipe.h"

namespace cairn {

/// A deep copy of all that changes as a network trains, in PyTorch's own forms. Between epochs, it decides the rest
/// of the run.
struct TrainerState {
    std::int64_t epoch = 0;
    StateDict model;
    /// Each of these is None where it is absent.
    Value optimizer;
    Value scheduler;
    /// The generator that orders the batches.
    Value generator;
    /// The generator that drew the initial weights, and goes on to draw dropout and augmentation.
    Value noise;
    /// The generator that draws dropout on a GPU.
    Value deviceNoise;
};

struct TrainingJob {
    Objective objective;
    Recipe recipe;
    std::int64_t seed = 0;
    Samples fit;
    Samples validation;
    Device device = Device::Cpu;
    Monitor monitor = Monitor::Loss;
    /// The rows that an epoch trains on: all, less a last short batch that is dropped. makeTrainer() sets it.
    std::int64_t usedRows = 0;

    std::int64_t batchRows() const;
};

/// The one training loop, which the engine implements. Any one thread at a time may use it.
class Trainer {
public:
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;
    virtual ~Trainer() = default;

    /// Trains an epoch, validates, and steps the scheduler. After Cancelled, restore() a state before going on.
    virtual EpochMetrics runEpoch(const Progress& progress) = 0;
    virtual Score validate() = 0;
    virtual bool weightsAreFinite() const = 0;
    virtual void setLearningRate(double rate) = 0;

    virtual TrainerState state() const = 0;
    /// Takes the parts that `state` has, and leaves the others as they are.
    virtual void restore(const TrainerState& state) = 0;

    /// The recipe with its loss and thread count filled in.
    const Recipe& recipe() const { return m_job.recipe; }
    /// What a user should know about how the rows are batched.
    std::vector<std::string> notes() const;

protected:
    explicit Trainer(TrainingJob job) : m_job(std::move(job)) {}

    const TrainingJob m_job;
};

/// Throws an Error if the recipe cannot train this network on these rows.
std::unique_ptr<Trainer> makeTrainer(TrainingJob job);

} // namespace cairn
