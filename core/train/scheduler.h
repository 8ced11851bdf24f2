#pragma once

#include "core/base/value.h"
#include "core/train/metrics.h"

#include <optional>

namespace cairn {

/// A learning-rate schedule that steps after each epoch, with PyTorch's arithmetic and state dict.
class Scheduler {
public:
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    virtual ~Scheduler() = default;

    /// The rate for the next epoch, from that of the one that has just ended.
    virtual double step(double rate, const Score& validation) = 0;
    virtual Value stateDict(double rate) const = 0;
    /// Takes how far the schedule has come; its settings stay. Throws an Error if the state is another kind's.
    virtual void load(const Value& stateDict) = 0;
    /// What the optimizer's group holds as `initial_lr`.
    virtual std::optional<double> initialRate() const { return std::nullopt; }
    virtual bool needsAccuracy() const { return false; }

protected:
    Scheduler() = default;
};

/// From text such as "StepLR(step_size=7, gamma=0.1)"; null for empty text.
std::unique_ptr<Scheduler> makeScheduler(std::string_view text, double rate);
/// The text for the scheduler that wrote this state dict, if Cairn has that kind.
std::optional<std::string> schedulerTextOf(const Value& stateDict);

} // namespace cairn
