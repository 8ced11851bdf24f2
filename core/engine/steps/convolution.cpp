#include "core/engine/steps/steps.h"
#include "core/network/operations/window.h"

#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>

namespace cairn {
namespace {

void convolution(StepSite& site) {
    const Window w = Window::of(site.operation(), site.graph());
    const std::int64_t groups = site.setting("groups").integer();
    const Signal in = site.input(0);
    const at::Tensor* const weight = site.input(1).value;
    const at::Tensor* const bias = site.input(2).value;
    const Signal out = site.assignedOutput();
    at::Tensor* const images = site.slot();
    site.keep(in.value);
    site.keep(weight);
    site.addForward([=] {
        *images = in.value->contiguous(at::MemoryFormat::ChannelsLast);
        *out.value = at::convolution(*images, *weight, *bias, w.stride, w.padding, w.dilation, false, {0, 0}, groups);
    });
    site.addBackward([=, gradients = ThreeGradients(site)] {
        gradients.store(at::convolution_backward(*out.gradient, *images, *weight, weight->sizes().slice(0, 1), w.stride,
                                                 w.padding, w.dilation, false, {0, 0}, groups, gradients.mask()));
    });
}

} // namespace

std::vector<OwnSteps> convolutionSteps() {
    return {{"conv2d", convolution}};
}

} // namespace cairn
