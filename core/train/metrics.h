#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>

namespace cairn {

constexpr double notMeasured = std::numeric_limits<double>::quiet_NaN();

struct Score {
    double loss = notMeasured;
    /// A fraction; measured only for classes.
    double accuracy = notMeasured;
    /// In training, measured only on the validation rows, and only if it is the monitor.
    double auc = notMeasured;
    /// The mean absolute error, on the validation rows of a regression. A run gives it in the target's units.
    double mae = notMeasured;
};

struct EpochMetrics {
    /// Counts from 1. A run that starts from a checkpoint has the validation score of that as epoch 0.
    std::int64_t epoch = 0;
    Score fit;
    Score validation;
    /// The rate that this epoch trained at.
    double learningRate = notMeasured;
    double seconds = 0;
};

/// The measure that decides which epoch is the best.
enum class Monitor { Loss, Accuracy, Auc };

constexpr std::string_view monitorName(Monitor monitor) {
    return monitor == Monitor::Loss ? "val_loss" : monitor == Monitor::Accuracy ? "val_accuracy" : "val_auc";
}

constexpr double monitored(const Score& score, Monitor monitor) {
    return monitor == Monitor::Loss ? score.loss : monitor == Monitor::Accuracy ? score.accuracy : score.auc;
}

/// The epoch of a best score that a foreign checkpoint records without one.
constexpr std::int64_t someEarlierEpoch = -1;

/// The best epoch so far. Only a run that starts from a checkpoint has one at epoch 0.
struct Best {
    std::int64_t epoch = 0;
    double value = notMeasured;
    /// As in Score. Format 1 does not record it.
    double mae = notMeasured;

    bool exists() const { return !std::isnan(value); }
    /// Whether it exists, and it is known when it was.
    bool hasEpoch() const { return exists() && epoch != someEarlierEpoch; }
    /// Takes the epoch if it is strictly better. A value that is not finite never is.
    bool offer(const EpochMetrics& metrics, Monitor monitor) {
        const double offered = monitored(metrics.validation, monitor);
        const bool better = !exists() || (monitor == Monitor::Loss ? offered < value : offered > value);
        if (!std::isfinite(offered) || !better)
            return false;
        *this = {metrics.epoch, offered, metrics.validation.mae};
        return true;
    }
};

} // namespace cairn
