#include "core/train/trainer.h"

#include "core/base/dotted_path.h"
#include "core/base/lists.h"
#include "core/engine/weights.h"
#include "core/platform/memory.h"
#include "core/train/batch.h"
#include "core/train/compute.h"
#include "core/train/evaluator.h"
#include "core/train/generator.h"
#include "core/train/gpu.h"
#include "core/train/optimizer.h"
#include "core/train/scheduler.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <chrono>

namespace cairn {
namespace {

std::int64_t batchRows(const Recipe& recipe, const Samples& fit) {
    return std::min(recipe.batchSize.value_or(fit.rows), fit.rows);
}

const Layer* layerNeedingSeveralRows(const Network& network, const std::vector<std::string>& frozen = {}) {
    const auto found = std::ranges::find_if(network.layers(), [&](const Layer* layer) {
        return layer->needsSeveralRows() && !isWithinAny(layer->key("running_mean"), frozen);
    });
    return found == network.layers().end() ? nullptr : *found;
}

/// The rows that an epoch trains on: all, less a last short batch that is dropped.
std::int64_t usedRows(const Network& network, const Recipe& recipe, const Samples& fit) {
    const std::int64_t size = recipe.batchSize.value_or(fit.rows);
    // A frozen layer uses its running statistics, for which one row is enough.
    if (const Layer* const fussy = layerNeedingSeveralRows(network, recipe.freeze);
        fussy && batchRows(recipe, fit) == 1)
        fussy->arguments().fail("this layer cannot train on one row at a time. Raise train.batch_size, or freeze it.");
    if (recipe.dropLast && size > fit.rows)
        throw Error("With drop_last, a batch_size of ", size, " leaves nothing of the ", counted(fit.rows, "fit row"),
                    ". Lower train.batch_size.");
    // A single last row is left out even beside a frozen layer, since stored runs must replay as they were trained.
    const std::int64_t leftOver = fit.rows % size;
    const bool isLone = leftOver == 1 && fit.rows > 1 && layerNeedingSeveralRows(network);
    return recipe.dropLast || isLone ? fit.rows - leftOver : fit.rows;
}

Recipe completed(Recipe recipe, const Objective& objective, const Samples& fit) {
    const Network& network = objective.network;
    // Weights, gradients and optimizer state, and the snapshots of them that wait for the disk.
    constexpr double copiesOfWeights = 16;
    const double values = copiesOfWeights * static_cast<double>(network.count(Entry::Role::Parameter)) +
                          2 * network.activationsPerRow() * static_cast<double>(batchRows(recipe, fit));
    requireMemory(values * sizeof(float), "Training this network", "Make it narrower, or lower train.batch_size.");
    if (recipe.augmentation.any() && fit.pixelLevels.empty())
        throw Error("train.flip and train.crop_padding are for images. Remove them.");
    recipe.loss = objective.loss.text;
    if (recipe.threads == 0)
        recipe.threads = threadsFor(network, batchRows(recipe, fit));
    return recipe;
}

} // namespace

struct Trainer::Engine {
    Engine(Objective givenObjective, Recipe givenRecipe, std::int64_t seed, Samples givenFit, Samples givenValidation,
           Device device, Monitor givenMonitor)
        : objective(std::move(givenObjective)),
          recipe(std::move(givenRecipe)),
          monitor(givenMonitor),
          fit(std::move(givenFit)),
          validation(std::move(givenValidation)),
          rows(usedRows(objective.network, recipe, fit)),
          weights(objective.network, recipe.freeze, device == Device::Cpu ? fastKernels() : nullptr, device),
          optimizer(OptimizerSettings(recipe.optimizer), weights),
          scheduler(makeScheduler(recipe.scheduler, optimizer.learningRate())),
          shuffle(seed),
          noise(seed),
          feed(fit, weights.isOnGpu() ? &weights.learning() : nullptr, recipe.augmentation),
          sheet(objective.loss, rows, objective.network.output()[0], weights.learning(), batchRows(recipe, fit)),
          evaluator(objective, weights, validation) {
        if (weights.learning().numel() == 0)
            throw Error(recipe.freeze.empty() ? "The network has no weights to train. Add a Linear layer."
                                              : "train.freeze leaves nothing to train. Unfreeze a layer.");
        if (scheduler && scheduler->needsAccuracy() && objective.loss.classes == 0)
            throw Error("train.scheduler: mode='max' follows the accuracy, which regression lacks. Use mode='min'.");
        weights.initialise(noise.aten());
        if (device != Device::Cpu)
            deviceNoise.emplace(seed, device);
    }

    void step(std::int64_t first, std::int64_t size) {
        // Clipping needs every gradient before any weight moves.
        const UpdateStep* const update = recipe.clipNorm || recipe.clipValue ? nullptr : optimizer.fusedStep();
        const at::Generator& dropout = (deviceNoise ? *deviceNoise : noise).aten();
        Plan& plan = plans.try_emplace(size, objective.network, weights, size, &dropout, update).first->second;
        feed.fill(first, plan.input());
        plan.forward();
        sheet.record(first, plan.output());
        sheet.gradient(first, plan.output(), plan.outputGradient());
        optimizer.beginStep();
        plan.backward();
        at::Tensor& gradients = weights.gradients();
        if (recipe.clipNorm)
            gradients.mul_(gradients.norm().add_(1e-6).reciprocal_().mul_(*recipe.clipNorm).clamp_max_(1));
        if (recipe.clipValue)
            gradients.clamp_(-*recipe.clipValue, *recipe.clipValue);
        optimizer.finishStep(plan.leftToUpdate());
    }

    EpochMetrics runEpoch(const Progress& progress) {
        feed.setOrder(recipe.batchSize ? shuffle.dataLoaderOrder(fit.rows) : rowsInOrder(fit.rows),
                      recipe.augmentation.any() ? noise.integers(rows, variationCount(recipe.augmentation))
                                                : std::vector<std::int64_t>());
        sheet.setTargets(fit, feed.order());
        const std::int64_t size = batchRows(recipe, fit);
        for (std::int64_t first = 0; first < rows; first += size) {
            progress.update(first, rows);
            step(first, std::min(size, rows - first));
        }
        EpochMetrics metrics{.fit = sheet.score(size),
                             .validation = evaluator.validate(monitor, {progress.stop}),
                             .learningRate = optimizer.learningRate()};
        metrics.epoch = ++epoch;
        if (scheduler)
            optimizer.setLearningRate(scheduler->step(metrics.learningRate, metrics.validation));
        return metrics;
    }

    Objective objective;
    Recipe recipe;
    Monitor monitor;
    Samples fit;
    Samples validation;
    std::int64_t rows;
    Weights weights;
    Optimizer optimizer;
    std::unique_ptr<Scheduler> scheduler;
    Generator shuffle;
    Generator noise;
    std::optional<Generator> deviceNoise;
    std::map<std::int64_t, Plan> plans;
    Feed feed;
    ScoreAccumulator sheet;
    Evaluator evaluator;
    std::int64_t epoch = 0;
};

Trainer::Trainer(Objective objective, Recipe recipe, std::int64_t seed, Samples fit, Samples validation, Device device,
                 Monitor monitor)
    : m_gpu(device == Device::Cuda ? std::make_unique<Gpu>() : nullptr) {
    recipe = completed(std::move(recipe), objective, fit);
    m_threads = recipe.threads;
    compute([&] {
        m_engine = std::make_unique<Engine>(std::move(objective), std::move(recipe), seed, std::move(fit),
                                            std::move(validation), device, monitor);
    });
}

Trainer::~Trainer() = default;

void Trainer::compute(const std::function<void()>& work) const {
    const ComputeScope scope(m_threads);
    if (m_gpu)
        m_gpu->run(work);
    else
        work();
}

EpochMetrics Trainer::runEpoch(const Progress& progress) {
    const auto start = std::chrono::steady_clock::now();
    EpochMetrics metrics;
    compute([&] { metrics = m_engine->runEpoch(progress); });
    metrics.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return metrics;
}

Score Trainer::validate() {
    Score score;
    compute([&] { score = m_engine->evaluator.validate(m_engine->monitor); });
    return score;
}

bool Trainer::weightsAreFinite() const {
    bool finite = false;
    compute([&] { finite = m_engine->weights.allFinite(); });
    return finite;
}

void Trainer::setLearningRate(double rate) {
    m_engine->optimizer.setLearningRate(rate);
}

TrainerState Trainer::state() const {
    const Engine& engine = *m_engine;
    const Scheduler* const scheduler = engine.scheduler.get();
    return {.epoch = engine.epoch,
            .model = engine.weights.stateDict(),
            .optimizer = engine.optimizer.stateDict(scheduler ? scheduler->initialRate() : std::nullopt),
            .scheduler = scheduler ? scheduler->stateDict(engine.optimizer.learningRate()) : Value(),
            .generator = engine.shuffle.state(),
            .noise = engine.noise.state(),
            .deviceNoise = engine.deviceNoise ? engine.deviceNoise->state() : Value()};
}

void Trainer::restore(const TrainerState& state) {
    Engine& engine = *m_engine;
    engine.epoch = state.epoch;
    compute([&] {
        engine.weights.load(state.model);
        if (!state.optimizer.isNone())
            engine.optimizer.load(state.optimizer);
    });
    if (engine.scheduler && !state.scheduler.isNone())
        engine.scheduler->load(state.scheduler);
    if (!state.generator.isNone())
        engine.shuffle.setState(state.generator.array());
    if (!state.noise.isNone())
        engine.noise.setState(state.noise.array());
    if (engine.deviceNoise && !state.deviceNoise.isNone())
        engine.deviceNoise->setState(state.deviceNoise.array());
}

const Recipe& Trainer::recipe() const {
    return m_engine->recipe;
}

std::vector<std::string> Trainer::notes() const {
    const Engine& engine = *m_engine;
    std::vector<std::string> notes;
    if (engine.rows < engine.fit.rows && !engine.recipe.dropLast)
        notes.push_back(concat("Each epoch leaves out its last batch, a single row, because ",
                               layerNeedingSeveralRows(engine.objective.network)->type(),
                               " cannot train on one row. Evaluation counts every row."));
    if (engine.objective.loss.kind == Loss::Kind::CrossEntropy &&
        engine.objective.network.lastLayer().type() == "Softmax")
        notes.emplace_back("CrossEntropyLoss applies a softmax of its own, and a second one slows learning. "
                           "Remove the Softmax layer, or leave the choice of loss to Cairn.");
    return notes;
}

} // namespace cairn
