#include "core/base/value_lists.h"
#include "core/engine/steps/batch_norm_settings.h"
#include "core/engine/steps/steps.h"

#include <ATen/ops/native_batch_norm.h>
#include <ATen/ops/native_batch_norm_backward.h>
#include <ATen/ops/native_layer_norm.h>
#include <ATen/ops/native_layer_norm_backward.h>

namespace cairn {
namespace {

using at::Tensor;

void batchNorm(StepSite& site) {
    const BatchNormSettings settings(site.operation());
    const auto tensor = [&](std::size_t index) { return site.input(index).value; };
    const Tensor* const in = tensor(0);
    const Tensor* const weight = tensor(1);
    const Tensor* const bias = tensor(2);
    const Tensor* const mean = tensor(BatchNormSettings::meanInput);
    const Tensor* const variance = tensor(BatchNormSettings::varianceInput);
    const Tensor* const batches = tensor(BatchNormSettings::counterInput);
    const Signal out = site.assignedOutput();
    Tensor* const batchMean = site.slot();
    Tensor* const batchScale = site.slot();
    for (const Tensor* kept : {in, weight, mean, variance})
        site.keep(kept);
    if (!settings.momentum)
        site.forbidRecording();
    site.addForward([=] {
        if (settings.usesBatch && batches->defined())
            batches->add_(1);
        const double momentum = settings.momentumAt(settings.momentum ? 0 : batches->item<std::int64_t>());
        std::tie(*out.value, *batchMean, *batchScale) = at::native_batch_norm(
            *in, *weight, *bias, *mean, *variance, settings.usesBatch, momentum, settings.epsilon);
    });
    site.addBackward([=, gradients = ThreeGradients(site)] {
        gradients.store(at::native_batch_norm_backward(*out.gradient, *in, *weight, *mean, *variance, *batchMean,
                                                       *batchScale, settings.usesBatch, settings.epsilon,
                                                       gradients.mask()));
    });
}

void layerNorm(StepSite& site) {
    const Shape shape = integersIn(site.setting("normalized_shape"));
    const Tensor* const in = site.input(0).value;
    const Tensor* const weight = site.input(1).value;
    const Tensor* const bias = site.input(2).value;
    const Signal out = site.assignedOutput();
    Tensor* const mean = site.slot();
    Tensor* const scale = site.slot();
    site.keep(in);
    site.keep(weight);
    site.addForward([=, epsilon = site.setting("eps").number()] {
        std::tie(*out.value, *mean, *scale) = at::native_layer_norm(*in, shape, *weight, *bias, epsilon);
    });
    site.addBackward([=, gradients = ThreeGradients(site)] {
        gradients.store(at::native_layer_norm_backward(out.gradient->contiguous(), *in, shape, *mean, *scale, *weight,
                                                       *bias, gradients.mask()));
    });
}

} // namespace

std::vector<OwnSteps> normalisationSteps() {
    return {{"batch_norm", batchNorm}, {"layer_norm", layerNorm}};
}

} // namespace cairn
