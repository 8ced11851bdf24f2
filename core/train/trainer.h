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

class Gpu;

/// The one training loop. Any one thread at a time may use it.
class Trainer {
public:
    /// Throws an Error if the recipe cannot train this network on these rows.
    Trainer(Objective objective, Recipe recipe, std::int64_t seed, Samples fit, Samples validation,
            Device device = Device::Cpu, Monitor monitor = Monitor::Loss);
    ~Trainer();

    /// Trains an epoch, validates, and steps the scheduler. After Cancelled, restore() a state before going on.
    EpochMetrics runEpoch(const Progress& progress = {});
    Score validate();
    bool weightsAreFinite() const;
    void setLearningRate(double rate);

    TrainerState state() const;
    /// Takes the parts that `state` has, and leaves the others as they are.
    void restore(const TrainerState& state);

    /// The recipe with its loss and thread count filled in.
    const Recipe& recipe() const;
    /// What a user should know about how the rows are batched.
    std::vector<std::string> notes() const;

private:
    struct Engine;
    /// Runs `work` with the run's threads, and on its GPU if it has one.
    void compute(const std::function<void()>& work) const;

    int m_threads = 1;
    std::unique_ptr<Gpu> m_gpu;
    std::unique_ptr<Engine> m_engine;
};

} // namespace cairn
