#include "core/experiment/ending.h"

#include "core/base/text.h"

namespace cairn {

std::string_view endingName(Ending ending) {
    constexpr std::array names{"finished", "early_stopped", "diverged", "stopped", "failed"};
    return names[static_cast<std::size_t>(ending)];
}

std::optional<std::int64_t> patienceLeft(const Experiment& experiment, std::int64_t epoch, const Best& best,
                                         std::int64_t firstEpoch) {
    if (!experiment.patience)
        return std::nullopt;
    return std::max<std::int64_t>(0, (best.hasEpoch() ? best.epoch : firstEpoch) + *experiment.patience - epoch);
}

std::optional<Ending> endingAt(const Experiment& experiment, std::int64_t epoch, const Best& best,
                               std::int64_t firstEpoch) {
    if (epoch >= experiment.epochs)
        return Ending::Finished;
    if (patienceLeft(experiment, epoch, best, firstEpoch) == 0)
        return Ending::EarlyStopped;
    return std::nullopt;
}

std::string gapToBest(double latest, double best, Monitor monitor) {
    if (!std::isfinite(latest))
        return "not a finite number";
    if (latest == best)
        return "as good as the best";
    if (monitor == Monitor::Accuracy)
        return formatFixed(100 * (best - latest), 2) + " points worse";
    if (monitor == Monitor::Auc)
        return formatFixed(best - latest, 4) + " lower";
    const double percent = 100 * (latest - best) / std::abs(best);
    if (percent >= 900)
        return std::isfinite(percent) ? formatScore(latest / best) + " times the best" : "worse";
    return percent < 0.05 ? "under 0.1% worse" : formatFixed(percent, percent < 10 ? 1 : 0) + "% worse";
}

std::string formatMonitored(double value, Monitor monitor) {
    return monitor != Monitor::Accuracy || std::isnan(value) ? formatScore(value) : formatPercent(value);
}

} // namespace cairn
