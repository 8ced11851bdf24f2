#include "core/engine/training/evaluator.h"

#include "core/base/lists.h"
#include "core/engine/compute_scope.h"
#include "core/engine/program.h"
#include "core/engine/training/generator.h"
#include "core/engine/weights.h"
#include "core/train/auc.h"
#include "core/train/threads.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>

namespace cairn {
namespace {

/// Enough rows to keep the kernels busy, and few enough that their activations stay in the cache.
std::int64_t chunkRows(const Network& network) {
    constexpr double cachedValues = 3e6;
    return static_cast<std::int64_t>(std::clamp(cachedValues / network.activationsPerRow(), 1.0, 1024.0));
}

/// Lends `use` an evaluator of these weights.
void withEvaluator(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                   const std::function<void(Evaluator&)>& use) {
    const ComputeScope scope(threads > 0 ? threads : threadsFor(objective.network, chunkRows(objective.network)));
    Weights weights(objective.network);
    weights.load(state);
    Evaluator evaluator(objective, weights, samples);
    evaluator.requireRowsApart();
    use(evaluator);
}

} // namespace

Evaluator::Evaluator(const Objective& objective, Weights& weights, const Samples& samples)
    : m_objective(objective),
      m_weights(weights),
      m_samples(samples),
      m_feed(samples, weights.isOnGpu() ? &weights.learning() : nullptr),
      m_inputs(inputsFor(objective.network.graph(), samples)) {
    m_feed.setOrder(rowsInOrder(samples.rows));
    if (samples.target)
        m_scores.emplace(objective.loss, m_feed, samples.rows, objective.loss.outputsPerCell(), weights.learning())
            .restart();
}

void Evaluator::requireRowsApart() {
    if (!m_objective.network.isFromPython() || m_samples.rows < 2)
        return;
    Plan plan(m_objective.network, m_weights, 3);
    // The first and the last row stay, while the one between them changes.
    const auto ends = [&](std::int64_t between) {
        m_feed.setOrder({0, between, 0});
        m_feed.fill(0, plan, m_inputs);
        plan.seedEvaluation(0);
        plan.forward();
        return plan.output().slice(0, 0, 3, 2).clone();
    };
    const at::Tensor alone = ends(0);
    const bool areApart =
        ends(1).allclose(alone, 1e-5, 1e-6, true) && ends(m_samples.rows - 1).allclose(alone, 1e-5, 1e-6, true);
    m_feed.setOrder(rowsInOrder(m_samples.rows));
    if (!areApart)
        throw Error(
            "In this network the answer for a row depends on the other rows of its batch, so no score would mean ",
            "anything. Look for a recurrent or attention layer without batch_first=True, a softmax or a mean ",
            "over dim=0, or a view that mixes rows.");
}

void Evaluator::run(const Progress& progress, const RowValues::Take& take) {
    const std::int64_t chunk = chunkRows(m_objective.network) * (m_weights.isOnGpu() ? 16 : 1);
    for (std::int64_t first = 0; first < m_samples.rows; first += chunk) {
        progress.update(first, m_samples.rows);
        const std::int64_t rows = std::min(chunk, m_samples.rows - first);
        Plan& plan = m_plans.try_emplace(rows, m_objective.network, m_weights, rows).first->second;
        m_feed.fill(first, plan, m_inputs);
        plan.seedEvaluation(first);
        plan.forward();
        if (m_scores)
            m_scores->record(first, plan.output());
        if (take) {
            const at::Tensor outputs = plan.output().cpu().contiguous();
            take(std::span(outputs.const_data_ptr<float>(), outputs.numel()));
        }
    }
}

Inference Evaluator::infer(const Progress& progress, RowValues::Produce again) {
    const std::int64_t width = elementCount(m_objective.network.output());
    Inference inference{{width, std::move(again)}};
    if (RowValues::canHold(m_samples, width))
        inference.outputs = {width, RowValues(width, [&](const RowValues::Take& take) { run(progress, take); }).all()};
    else if (m_scores)
        run(progress);
    if (m_scores) {
        inference.rowLosses = m_scores->rowLosses();
        inference.score = m_scores->score();
    }
    return inference;
}

Score Evaluator::validate(Monitor monitor, const Progress& progress) {
    if (monitor == Monitor::Auc) {
        Inference found = infer(progress, [&](const RowValues::Take& take) { run(progress, take); });
        found.score.auc = areaUnderRoc(probabilitiesFrom(m_objective.loss, found.outputs), m_samples.targets());
        return found.score;
    }
    run(progress);
    Score score = m_scores.value().score();
    if (m_objective.loss.classes == 0)
        score.mae = m_scores.value().meanAbsoluteError();
    return score;
}

Inference inferInEvaluationMode(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                                const Progress& progress) {
    Samples unscored = samples;
    unscored.target.reset();
    const auto again = [objective, state, unscored = std::move(unscored), threads](const RowValues::Take& take) {
        withEvaluator(objective, state, unscored, threads, [&](Evaluator& evaluator) { evaluator.run({}, take); });
    };
    Inference inference;
    withEvaluator(objective, state, samples, threads,
                  [&](Evaluator& evaluator) { inference = evaluator.infer(progress, again); });
    return inference;
}

std::vector<Array> forwardArrays(const Network& network, const StateDict& state, const StateDict& inputs) {
    const ComputeScope scope(threadsFor(network, 1));
    Weights weights(network);
    weights.load(state);
    Plan plan(network, weights, 1);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        plan.input(i).copy_(tensorFrom(inputs[i].array, computedDtype(inputs[i].array.dtype())));
    plan.forward();
    std::vector<Array> outputs;
    for (const ValueId output : network.graph().outputs) {
        const TensorType& type = network.graph().typeOf(output);
        outputs.push_back({type.dtype, type.shape, copyBytes(plan.output(outputs.size()).contiguous())});
    }
    return outputs;
}

Inference scoreOutputs(const Loss& loss, RowValues outputs, const Samples& samples) {
    const ComputeScope scope(1);
    const std::int64_t width = outputs.width();
    Feed feed(samples, nullptr);
    feed.setOrder(rowsInOrder(samples.rows));
    ScoreAccumulator scores(loss, feed, samples.rows, width, at::empty({}));
    scores.restart();
    std::int64_t first = 0;
    outputs.forEachBlock([&](std::span<const float> block) {
        const std::int64_t rows = std::ssize(block) / width;
        scores.record(std::exchange(first, first + rows),
                      at::from_blob(const_cast<float*>(block.data()), {rows, width}));
    });
    return {std::move(outputs), scores.rowLosses(), scores.score()};
}

RowValues inferInTrainingMode(const Network& network, const StateDict& state, const Samples& samples,
                              std::int64_t seed) {
    const ComputeScope scope(1);
    Weights weights(network);
    weights.load(state);
    const Generator noise(seed);
    Plan plan(network, weights, samples.rows, &noise.aten());
    Feed feed(samples, nullptr);
    feed.setOrder(rowsInOrder(samples.rows));
    feed.fill(0, plan, inputsFor(network.graph(), samples));
    plan.forward();
    const at::Tensor outputs = plan.output().contiguous();
    const float* const first = outputs.const_data_ptr<float>();
    return {elementCount(network.output()), std::vector(first, first + outputs.numel())};
}

StateDict drawInitialWeights(const Network& network, std::int64_t seed) {
    const ComputeScope scope(1);
    Weights weights(network);
    weights.initialise(Generator(seed).aten());
    return weights.stateDict();
}

} // namespace cairn
