#include "core/engine/training/training_loop.h"

#include "core/base/lists.h"
#include "core/engine/compute_scope.h"
#include "core/engine/training/batch.h"
#include "core/engine/training/evaluator.h"
#include "core/engine/training/generator.h"
#include "core/engine/training/gpu.h"
#include "core/engine/training/optimizer.h"
#include "core/engine/weights.h"
#include "core/train/scheduler.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <chrono>
#include <ranges>

namespace cairn {
namespace {

/// Runs `work` with a run's threads, and on its GPU if it has one.
void computeWith(int threads, const Gpu* gpu, const std::function<void()>& work) {
    const ComputeScope scope(threads);
    if (gpu)
        gpu->run(work);
    else
        work();
}

/// PyTorch's optimizers pass over a parameter that no gradient reaches: it does not even decay.
std::set<std::string> idleParameters(const TrainingJob& job) {
    const Network& network = job.objective.network;
    std::set<std::string> idle;
    if (!network.isFromPython())
        return idle;
    const Graph graph = network.trace({job.batchRows(), true, job.recipe.freeze});
    std::set<ValueId> reached(graph.outputs.begin(), graph.outputs.end());
    for (const Operation& operation : graph.operations | std::views::reverse)
        if (operation.function != "detach" && std::ranges::any_of(operation.outputs, [&](ValueId output) {
                return reached.contains(output) && graph.typeOf(output).dtype == DType::Float32;
            }))
            reached.insert(operation.inputs.begin(), operation.inputs.end());
    for (const Entry& entry : network.entries())
        idle.insert(entry.ownerKey());
    for (const ValueId value : reached)
        if (value != noValue && graph.isStored(value))
            idle.erase(graph.values[value].name);
    return idle;
}

class TrainingLoop final : public Trainer {
public:
    /// Inside computeWith().
    TrainingLoop(TrainingJob job, std::shared_ptr<const Gpu> gpu)
        : Trainer(std::move(job)),
          m_gpu(std::move(gpu)),
          m_weights(m_job.objective.network, m_job.recipe.freeze, m_gpu ? nullptr : fastKernels(), m_job.device,
                    idleParameters(m_job)),
          m_optimizer(OptimizerSettings(m_job.recipe.optimizer), m_weights),
          m_scheduler(makeScheduler(m_job.recipe.scheduler, m_optimizer.learningRate())),
          m_shuffle(m_job.seed),
          m_noise(m_job.seed),
          m_feed(m_job.fit, m_gpu ? &m_weights.learning() : nullptr, m_job.recipe.augmentation),
          m_inputs(inputsFor(m_job.objective.network.graph(), m_job.fit)),
          m_scores(m_job.objective.loss, m_feed, m_job.usedRows, m_job.objective.loss.outputsPerCell(),
                   m_weights.learning(), m_job.batchRows()),
          m_evaluator(m_job.objective, m_weights, m_job.validation) {
        if (m_weights.learning().numel() == 0)
            throw Error(m_job.recipe.freeze.empty() ? "The network has no weights to train. Add a Linear layer."
                                                    : "train.freeze leaves nothing to train. Unfreeze a layer.");
        if (m_scheduler && m_scheduler->needsAccuracy() && m_job.objective.loss.classes == 0)
            throw Error("train.scheduler: mode='max' follows the accuracy, which regression lacks. Use mode='min'.");
        m_weights.initialise(m_noise.aten());
        m_evaluator.requireRowsApart();
        if (m_gpu)
            m_deviceNoise.emplace(m_job.seed, m_job.device);
    }

    EpochMetrics runEpoch(const Progress& progress) override {
        const auto start = std::chrono::steady_clock::now();
        EpochMetrics metrics;
        compute([&] { metrics = trainEpoch(progress); });
        metrics.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return metrics;
    }

    Score validate() override {
        Score score;
        compute([&] { score = m_evaluator.validate(m_job.monitor); });
        return score;
    }

    bool weightsAreFinite() const override {
        bool finite = false;
        compute([&] { finite = m_weights.allFinite(); });
        return finite;
    }

    void setLearningRate(double rate) override { m_optimizer.setLearningRate(rate); }

    TrainerState state() const override {
        return {.epoch = m_epoch,
                .model = m_weights.stateDict(),
                .optimizer = m_optimizer.stateDict(m_scheduler ? m_scheduler->initialRate() : std::nullopt),
                .scheduler = m_scheduler ? m_scheduler->stateDict(m_optimizer.learningRate()) : Value(),
                .generator = m_shuffle.state(),
                .noise = m_noise.state(),
                .deviceNoise = m_deviceNoise ? m_deviceNoise->state() : Value()};
    }

    void restore(const TrainerState& state) override {
        m_epoch = state.epoch;
        compute([&] {
            m_weights.load(state.model);
            if (!state.optimizer.isNone())
                m_optimizer.load(state.optimizer);
        });
        if (m_scheduler && !state.scheduler.isNone())
            m_scheduler->load(state.scheduler);
        if (!state.generator.isNone())
            m_shuffle.setState(state.generator.array());
        if (!state.noise.isNone())
            m_noise.setState(state.noise.array());
        if (m_deviceNoise && !state.deviceNoise.isNone())
            m_deviceNoise->setState(state.deviceNoise.array());
    }

private:
    void compute(const std::function<void()>& work) const { computeWith(m_job.recipe.threads, m_gpu.get(), work); }

    void step(std::int64_t first, std::int64_t size) {
        // Clipping needs every gradient before any weight moves.
        const UpdateStep* const update =
            m_job.recipe.clipNorm || m_job.recipe.clipValue ? nullptr : m_optimizer.fusedStep();
        const at::Generator& dropout = (m_deviceNoise ? *m_deviceNoise : m_noise).aten();
        Plan& plan =
            m_plans.try_emplace(size, m_job.objective.network, m_weights, size, &dropout, update).first->second;
        m_feed.fill(first, plan, m_inputs);
        plan.forward();
        m_scores.record(first, plan.output());
        m_scores.gradient(first, plan.output(), plan.outputGradient());
        m_optimizer.beginStep();
        plan.backward();
        at::Tensor& gradients = m_weights.gradients();
        if (m_job.recipe.clipNorm)
            gradients.mul_(gradients.norm().add_(1e-6).reciprocal_().mul_(*m_job.recipe.clipNorm).clamp_max_(1));
        if (m_job.recipe.clipValue)
            gradients.clamp_(-*m_job.recipe.clipValue, *m_job.recipe.clipValue);
        m_optimizer.finishStep(plan.leftToUpdate());
    }

    EpochMetrics trainEpoch(const Progress& progress) {
        m_feed.setOrder(m_job.recipe.batchSize ? m_shuffle.dataLoaderOrder(m_job.fit.rows)
                                               : rowsInOrder(m_job.fit.rows),
                        m_job.recipe.augmentation.any()
                            ? m_noise.integers(m_job.usedRows, variationCount(m_job.recipe.augmentation))
                            : std::vector<std::int64_t>());
        m_scores.restart();
        const std::int64_t size = m_job.batchRows();
        for (std::int64_t first = 0; first < m_job.usedRows; first += size) {
            progress.update(first, m_job.usedRows);
            step(first, std::min(size, m_job.usedRows - first));
        }
        EpochMetrics metrics{.fit = m_scores.score(size),
                             .validation = m_evaluator.validate(m_job.monitor, {progress.stop}),
                             .learningRate = m_optimizer.learningRate()};
        metrics.epoch = ++m_epoch;
        if (m_scheduler)
            m_optimizer.setLearningRate(m_scheduler->step(metrics.learningRate, metrics.validation));
        return metrics;
    }

    std::shared_ptr<const Gpu> m_gpu;
    Weights m_weights;
    Optimizer m_optimizer;
    std::unique_ptr<Scheduler> m_scheduler;
    Generator m_shuffle;
    Generator m_noise;
    std::optional<Generator> m_deviceNoise;
    std::map<std::int64_t, Plan> m_plans;
    Feed m_feed;
    std::vector<std::size_t> m_inputs;
    ScoreAccumulator m_scores;
    Evaluator m_evaluator;
    std::int64_t m_epoch = 0;
};

} // namespace

std::unique_ptr<Trainer> makeTrainingLoop(TrainingJob job) {
    const auto gpu = job.device == Device::Cuda ? std::make_shared<const Gpu>() : nullptr;
    std::unique_ptr<Trainer> loop;
    computeWith(job.recipe.threads, gpu.get(), [&] { loop = std::make_unique<TrainingLoop>(std::move(job), gpu); });
    return loop;
}

} // namespace cairn
