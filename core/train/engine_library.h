#pragma once

#include "core/train/inference.h"
#include "core/train/machine.h"
#include "core/train/trainer.h"

namespace cairn {

/// All that the programs can ask of core/engine, the one library that links LibTorch. LibTorch takes a third of a
/// second to register its operators, and much of Cairn needs none of them, so the library is loaded on first use.
struct EngineLibrary {
    Machine (*machine)(bool withGpu);
    /// Whether LibTorch has CUDA, and finds a device.
    bool (*hasGpu)();
    /// Throws an Error unless these are the bytes of a `torch.Generator`.
    void (*checkGeneratorState)(const Array& state);
    /// The same as infer(), for outputs that no network made.
    Inference (*scoreOutputs)(const Loss& loss, RowValues outputs, const Samples& samples);
    /// The forward pass of a script that forgot `eval()`, over one batch. It is a deliberate fault, for lessons.
    RowValues (*inferInTrainingMode)(const Network& network, const StateDict& state, const Samples& samples,
                                     std::int64_t seed);
    /// The outputs of a Network::forArrays() for those arrays, in evaluation mode.
    std::vector<Array> (*forwardArrays)(const Network& network, const StateDict& state, const StateDict& inputs);

    // These are behind makeTrainer(), infer(), initialWeights() and predictLinearly().
    std::unique_ptr<Trainer> (*makeTrainer)(TrainingJob job);
    Inference (*infer)(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                       const Progress& progress);
    StateDict (*initialWeights)(const Network& network, std::int64_t seed);
    RowValues (*predictLinearly)(const Samples& fit, std::span<const std::int64_t> fitRows, const Samples& scored,
                                 std::int64_t classes, const Progress& progress);
};

/// Throws an Error if the library cannot be loaded.
const EngineLibrary& engine();

} // namespace cairn
