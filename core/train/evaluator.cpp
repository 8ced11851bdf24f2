#include "core/train/evaluator.h"

#include "core/base/lists.h"
#include "core/model/weights.h"
#include "core/train/batch.h"
#include "core/train/compute.h"
#include "core/train/generator.h"

#include <ATen/ops/from_blob.h>

#include <algorithm>

namespace cairn {
namespace {

/// Enough rows to keep the kernels busy, and few enough that their activations stay in the cache.
std::int64_t chunkRows(const Network& network) {
    constexpr double cachedValues = 3e6;
    return static_cast<std::int64_t>(std::clamp(cachedValues / network.activationsPerRow(), 1.0, 1024.0));
}

} // namespace

Evaluator::Evaluator(const Objective& objective, Weights& weights, const Samples& samples)
    : m_network(objective.network),
      m_weights(weights),
      m_samples(samples),
      m_feed(samples, weights.isOnGpu() ? &weights.learning() : nullptr),
      m_sheet(objective.loss, samples.rows, objective.network.output()[0], weights.learning()) {
    m_feed.setOrder(rowsInOrder(samples.rows));
    if (!samples.targets.empty())
        m_sheet.setTargets(samples, m_feed.order());
}

const ScoreSheet& Evaluator::run(const Progress& progress) {
    const std::int64_t chunk = chunkRows(m_network) * (m_weights.isOnGpu() ? 16 : 1);
    for (std::int64_t first = 0; first < m_samples.rows; first += chunk) {
        progress.update(first, m_samples.rows);
        const std::int64_t rows = std::min(chunk, m_samples.rows - first);
        Plan& plan = m_plans.try_emplace(rows, m_network, m_weights, rows).first->second;
        m_feed.fill(first, plan.input());
        plan.forward();
        m_sheet.record(first, plan.output());
    }
    return m_sheet;
}

Judgement judge(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                const Progress& progress) {
    for (const Entry& entry : objective.network.entries())
        if (!findArray(state, entry.key))
            throw Error("The weights lack ", inQuotes(entry.key), ", which the network needs.");
    const ComputeScope scope(threads > 0 ? threads : threadsFor(objective.network, chunkRows(objective.network)));
    Weights weights(objective.network);
    weights.load(state);
    Evaluator evaluator(objective, weights, samples);
    const ScoreSheet& sheet = evaluator.run(progress);
    Judgement judgement{objective.network.output()[0], {sheet.outputs().begin(), sheet.outputs().end()}};
    if (!samples.targets.empty()) {
        judgement.rowLosses = sheet.rowLosses();
        judgement.score = sheet.score();
    }
    return judgement;
}

Judgement judgeOutputs(const Loss& loss, std::vector<float> outputs, const Samples& samples) {
    const ComputeScope scope(1);
    const std::int64_t width = std::ssize(outputs) / samples.rows;
    const at::Tensor given = at::from_blob(outputs.data(), {samples.rows, width});
    ScoreSheet sheet(loss, samples.rows, width, given);
    sheet.setTargets(samples, rowsInOrder(samples.rows));
    sheet.record(0, given);
    return {width, std::move(outputs), sheet.rowLosses(), sheet.score()};
}

StateDict initialWeights(const Network& network, std::int64_t seed) {
    const ComputeScope scope(1);
    Weights weights(network);
    weights.initialise(Generator(seed).aten());
    return weights.stateDict();
}

} // namespace cairn
