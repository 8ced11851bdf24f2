#include "core/run/training/live_run.h"

#include "core/network/python/reading/source.h"
#include "core/run/run_data.h"
#include "core/train/engine_library.h"

namespace cairn {
namespace {

/// A small step is over on the processor before a GPU has launched its kernels.
bool isWorthAGpu(const Experiment& experiment, const Dataset& data) {
    constexpr double leastMultiplications = 1e7;
    if (!engine().hasGpu())
        return false;
    const Objective objective = objectiveOf({experiment, data.preprocessing});
    const std::int64_t rows = experiment.recipe.batchSize.value_or(data.of(Split::Fit).rows);
    return objective.network.multiplicationsPerRow() * static_cast<double>(rows) > leastMultiplications;
}

} // namespace

LiveRun::LiveRun(RunRecord record, const Dataset& data)
    : m_record(std::move(record)),
      m_trainer(
          makeTrainer({objectiveOf(m_record), m_record.experiment.recipe, m_record.experiment.seed, data.of(Split::Fit),
                       data.of(Split::Validation), m_record.experiment.device == "cuda" ? Device::Cuda : Device::Cpu,
                       m_record.experiment.monitor})) {
    m_record.experiment.recipe = m_trainer->recipe();
}

LiveRun::Epoch LiveRun::advance(const Progress& progress, std::optional<double> newRate) {
    if (newRate)
        m_trainer->setLearningRate(*newRate);
    Epoch result{m_trainer->runEpoch(progress)};
    if (newRate)
        m_rateChanges.push_back({m_epoch, *newRate});
    m_epoch = result.metrics.epoch;
    result.metrics.validation.mae *= m_record.preprocessing.targetScaling.deviation;
    m_validation = result.metrics.validation;
    result.diverged = !std::isfinite(result.metrics.fit.loss) || !m_trainer->weightsAreFinite();
    result.isBest = !result.diverged && m_best.offer(result.metrics, m_record.experiment.monitor);
    return result;
}

Score LiveRun::validate() {
    m_validation = m_trainer->validate();
    m_validation.mae *= m_record.preprocessing.targetScaling.deviation;
    return m_validation;
}

EpochMetrics LiveRun::scoreStart() {
    const EpochMetrics start{.validation = validate()};
    m_best.offer(start, m_record.experiment.monitor);
    return start;
}

RunState LiveRun::state() const {
    return {m_trainer->state(), m_validation, m_best, m_rateChanges};
}

void LiveRun::restore(const RunState& state) {
    m_trainer->restore(state.trainer);
    m_epoch = state.epoch();
    m_validation = state.validation;
    m_best = state.best;
    m_rateChanges = state.rateChanges;
}

std::optional<Ending> LiveRun::ending() const {
    return endingAt(m_record.experiment, m_epoch, m_best, m_record.origin.epoch);
}

RunRecord newRecord(Experiment experiment, const Dataset& data, Origin origin) {
    if (experiment.monitor != Monitor::Loss && data.preprocessing.classes.empty())
        throw Error("train.monitor: regression has no ", experiment.monitor == Monitor::Auc ? "AUC" : "accuracy",
                    ". Use \"val_loss\", or set data.task.");
    if (const std::vector<std::int64_t> rows = data.rowsOfClasses(Split::Validation);
        experiment.monitor == Monitor::Auc && std::ranges::max(rows) == data.of(Split::Validation).rows)
        throw Error("train.monitor: the validation rows are all of one class, so they have no AUC. Change the split.");
    // The run keeps only the source that it needs, with the arguments that the data has settled.
    if (python::isPythonSource(experiment.network))
        experiment.network =
            objectiveOf(experiment.network, experiment.recipe.loss, data.preprocessing).network.storedText();
    if (experiment.device == "auto")
        experiment.device = isWorthAGpu(experiment, data) ? "cuda" : "cpu";
    DataSpec& spec = experiment.data;
    // An array may go by several spellings, and the run keeps the experiment's.
    if (spec.target.empty())
        spec.target = data.spec.target;
    spec.task = data.spec.task;
    takeSplit(spec, data.spec);
    if (const auto& images = data.selectionOf(Split::Fit).part.images) {
        spec.image = spec.image.toGive(images->shape);
        spec.image.bits = images->bits;
    }
    RunRecord record{experiment,        data.preprocessing,
                     data.fingerprint,  engine().machine(experiment.device == "cuda"),
                     std::move(origin), experiment.data};
    completeRecord(record, data);
    return record;
}

} // namespace cairn
