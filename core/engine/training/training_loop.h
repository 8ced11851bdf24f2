#pragma once

#include "core/train/trainer.h"

namespace cairn {

/// The job must be as makeTrainer() completes it.
std::unique_ptr<Trainer> makeTrainingLoop(TrainingJob job);

} // namespace cairn
