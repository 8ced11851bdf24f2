#include "core/lesson/training_mode.h"

#include "core/base/lists.h"
#include "core/engine/weights.h"
#include "core/train/batch.h"
#include "core/train/generator.h"

#include <ATen/core/Tensor.h>

namespace cairn {

Inference inferInTrainingMode(const LoadedModel& model, const Samples& samples, std::int64_t seed) {
    const ComputeScope scope(1);
    Weights weights(model.objective.network);
    weights.load(model.weights);
    const Generator noise(seed);
    Plan plan(model.objective.network, weights, samples.rows, &noise.aten());
    gatherRows(samples, rowsInOrder(samples.rows), plan.input().mutable_data_ptr<float>());
    plan.forward();
    const at::Tensor outputs = plan.output().contiguous();
    const float* const first = outputs.const_data_ptr<float>();
    return {{outputs.size(1), std::vector(first, first + outputs.numel())}};
}

} // namespace cairn
