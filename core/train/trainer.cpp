#include "core/train/trainer.h"

#include "core/platform/memory.h"
#include "core/train/engine_library.h"
#include "core/train/threads.h"

#include <algorithm>

namespace cairn {
namespace {

/// With `amongFrozen`, even one that is frozen, and so uses running statistics, for which one row is enough.
const Operation* needingSeveralRows(const Graph& graph, bool amongFrozen) {
    const auto found = std::ranges::find_if(graph.operations, [&](const Operation& operation) {
        return operation.needsSeveralRows && (amongFrozen || operation.setting("training") == Value(true));
    });
    return found == graph.operations.end() ? nullptr : &*found;
}

std::int64_t usedRows(const TrainingJob& job) {
    const Recipe& recipe = job.recipe;
    const Network& network = job.objective.network;
    const std::int64_t rows = job.fit.rows;
    const std::int64_t size = recipe.batchSize.value_or(rows);
    if (job.batchRows() == 1)
        if (const Graph graph = network.trace({1, true, recipe.freeze}); needingSeveralRows(graph, false))
            needingSeveralRows(graph, false)
                ->arguments.fail("this layer cannot train on one row at a time. Raise train.batch_size, or freeze it.");
    if (recipe.dropLast && size > rows)
        throw Error("With drop_last, a batch_size of ", size, " leaves nothing of the ", counted(rows, "fit row"),
                    ". Lower train.batch_size.");
    // A single last row is left out even beside a frozen layer, since stored runs must replay as they were trained.
    const std::int64_t leftOver = rows % size;
    const bool isLone = leftOver == 1 && rows > 1 && needingSeveralRows(network.graph(), true);
    return recipe.dropLast || isLone ? rows - leftOver : rows;
}

} // namespace

std::int64_t TrainingJob::batchRows() const {
    return std::min(recipe.batchSize.value_or(fit.rows), fit.rows);
}

std::unique_ptr<Trainer> makeTrainer(TrainingJob job) {
    const Network& network = job.objective.network;
    // Weights, gradients and optimizer state, and the snapshots of them that wait for the disk.
    constexpr double copiesOfWeights = 16;
    const double values = copiesOfWeights * static_cast<double>(network.count(Entry::Role::Parameter)) +
                          2 * network.activationsPerRow() * static_cast<double>(job.batchRows());
    requireMemory(values * sizeof(float), "Training this network", "Make it narrower, or lower train.batch_size.");
    if (job.recipe.augmentation.any() && std::ranges::none_of(job.fit.inputs, &Field::isPixels))
        throw Error("train.flip and train.crop_padding are for images. Remove them.");
    job.recipe.loss = job.objective.loss.text;
    if (job.recipe.threads == 0)
        job.recipe.threads = threadsFor(network, job.batchRows());
    job.usedRows = usedRows(job);
    return engine().makeTrainer(std::move(job));
}

std::vector<std::string> Trainer::notes() const {
    const auto& [network, loss] = m_job.objective;
    std::vector<std::string> notes;
    if (m_job.usedRows < m_job.fit.rows && !recipe().dropLast)
        notes.push_back(concat("Each epoch leaves out its last batch, a single row, because ",
                               needingSeveralRows(network.graph(), true)->kind->name,
                               " cannot train on one row. Evaluation counts every row."));
    if (loss.kind == Loss::Kind::CrossEntropy &&
        network.lastOperation().kind->gives == OperationKind::Gives::Probabilities)
        notes.emplace_back("CrossEntropyLoss applies a softmax of its own, and a second one slows learning. "
                           "Remove the Softmax layer, or leave the choice of loss to Cairn.");
    return notes;
}

} // namespace cairn
