#pragma once

#include "core/experiment/experiment.h"

class QWidget;

namespace cairn {

/// Asks what to vary, makes the sweep's folder in `workspace`, and hands it to `take`.
void askForSweep(QWidget* parent, const Experiment& base, const Path& workspace,
                 const std::function<void(const Path&)>& take);

} // namespace cairn
