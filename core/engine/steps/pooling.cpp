#include "core/base/value_lists.h"
#include "core/engine/steps/steps.h"
#include "core/network/operations/window.h"

#include <ATen/ops/_adaptive_avg_pool2d.h>
#include <ATen/ops/_adaptive_avg_pool2d_backward.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool2d_backward.h>
#include <ATen/ops/max_pool2d_with_indices.h>
#include <ATen/ops/max_pool2d_with_indices_backward.h>

namespace cairn {
namespace {

using at::Tensor;

/// ATen's backward kernels take the pool's input, if only for its shape and layout.
template <typename Forward, typename Backward>
void addPool(StepSite& site, const Forward& forward, const Backward& backward) {
    const Signal in = site.input();
    const Signal out = site.assignedOutput();
    site.keep(in.value);
    site.addForward([=] { *out.value = forward(*in.value); });
    site.addBackward([=] { *in.gradient = backward(*out.gradient, *in.value); });
}

void maxPool(StepSite& site) {
    const Window w = Window::of(site.operation(), site.graph());
    Tensor* const winners = site.slot();
    const auto forward = [=](const Tensor& x) {
        Tensor y;
        std::tie(y, *winners) = at::max_pool2d_with_indices(x, w.size, w.stride, w.padding, w.dilation, w.roundUp);
        return y;
    };
    addPool(site, forward, [=](const Tensor& dy, const Tensor& x) {
        return at::max_pool2d_with_indices_backward(dy, x, w.size, w.stride, w.padding, w.dilation, w.roundUp,
                                                    *winners);
    });
}

void averagePool(StepSite& site) {
    const Window w = Window::of(site.operation(), site.graph());
    const bool countsPadding = site.setting("count_include_pad").flag();
    addPool(
        site, [=](const Tensor& x) { return at::avg_pool2d(x, w.size, w.stride, w.padding, w.roundUp, countsPadding); },
        [=](const Tensor& dy, const Tensor& x) {
            return at::avg_pool2d_backward(dy, x, w.size, w.stride, w.padding, w.roundUp, countsPadding, std::nullopt);
        });
}

void adaptiveAveragePool(StepSite& site) {
    const Shape size = integersIn(site.setting("output_size"));
    addPool(
        site, [=](const Tensor& x) { return at::_adaptive_avg_pool2d(x, size); },
        [](const Tensor& dy, const Tensor& x) { return at::_adaptive_avg_pool2d_backward(dy, x); });
}

} // namespace

std::vector<OwnSteps> poolingSteps() {
    return {{"max_pool2d", maxPool}, {"avg_pool2d", averagePool}, {"adaptive_avg_pool2d", adaptiveAveragePool}};
}

} // namespace cairn
