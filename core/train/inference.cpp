#include "core/train/inference.h"

#include "core/train/engine_library.h"

namespace cairn {

Inference infer(const Objective& objective, const StateDict& state, const Samples& samples, int threads,
                const Progress& progress) {
    for (const Entry& entry : objective.network.entries())
        if (!findArray(state, entry.key))
            throw Error("The weights lack ", inQuotes(entry.key), ", which the network needs.");
    return engine().infer(objective, state, samples, threads, progress);
}

RowValues probabilitiesFrom(const Loss& loss, const RowValues& outputs) {
    return outputs.changed(loss.classes, [loss](std::span<const float> block) { return loss.probabilities(block); });
}

StateDict initialWeights(const Network& network, std::int64_t seed) {
    return engine().initialWeights(network, seed);
}

} // namespace cairn
