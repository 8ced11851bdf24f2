#pragma once

#include "core/run/training/launch.h"

class QWidget;

namespace cairn {

struct RunView;

// Each returns at once, and calls `take` unless the user cancels.
void askHowFar(QWidget* parent, const RunView& run, const std::function<void(const ResumeOptions&)>& take);
void askForBranch(QWidget* parent, const RunView& run, std::int64_t epoch,
                  const std::function<void(const std::vector<std::string>& overrides)>& take);
void askForRate(QWidget* parent, double rate, const std::function<void(double)>& take);

} // namespace cairn
