#pragma once

#include "core/experiment/experiment.h"

namespace cairn {

/// An experiment that format 1 stored, with the split, the reading and the scaling of that time as explicit settings.
Experiment migratedFromFormat1(Experiment experiment);

} // namespace cairn
