#include "core/engine/steps/steps.h"

#include <ATen/ops/_log_softmax.h>
#include <ATen/ops/_log_softmax_backward_data.h>
#include <ATen/ops/_prelu_kernel.h>
#include <ATen/ops/_prelu_kernel_backward.h>
#include <ATen/ops/_softmax.h>
#include <ATen/ops/_softmax_backward_data.h>
#include <ATen/ops/clamp_min.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/elu_backward.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/gelu_backward.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/leaky_relu_backward.h>
#include <ATen/ops/sigmoid.h>
#include <ATen/ops/sigmoid_backward.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/silu_backward.h>
#include <ATen/ops/tanh.h>
#include <ATen/ops/tanh_backward.h>
#include <ATen/ops/threshold_backward.h>

namespace cairn {
namespace {

using at::Tensor;

/// What a derivative is computed from. Where that is the output, the input can often be overwritten.
enum class Keeps { Input, OutputInPlace, Output };

/// For a function without weights: `forward(y, x)`, and `backward(dx, dy, kept)`.
template <typename Forward, typename Backward>
void addFormula(StepSite& site, Keeps keeps, const Forward& forward, const Backward& backward) {
    const Signal in = site.input();
    const Signal out = keeps == Keeps::OutputInPlace ? site.overwritingOutput() : site.output();
    const Tensor* const kept = keeps == Keeps::Input ? in.value : out.value;
    site.keep(kept);
    site.addForward([=] { forward(*out.value, *in.value); });
    site.addBackward([=] { backward(*in.gradient, *out.gradient, *kept); });
}

void relu(StepSite& site) {
    addFormula(
        site, Keeps::OutputInPlace, [](auto& y, auto& x) { at::clamp_min_out(y, x, 0); },
        [](auto& dx, auto& dy, auto& y) { at::threshold_backward_out(dx, dy, y, 0); });
}

void hyperbolicTangent(StepSite& site) {
    addFormula(
        site, Keeps::OutputInPlace, [](auto& y, auto& x) { at::tanh_out(y, x); },
        [](auto& dx, auto& dy, auto& y) { at::tanh_backward_out(dx, dy, y); });
}

void sigmoid(StepSite& site) {
    addFormula(
        site, Keeps::OutputInPlace, [](auto& y, auto& x) { at::sigmoid_out(y, x); },
        [](auto& dx, auto& dy, auto& y) { at::sigmoid_backward_out(dx, dy, y); });
}

void gelu(StepSite& site) {
    const std::string approximate = site.setting("approximate").text();
    const auto forward = [=](Tensor& y, const Tensor& x) {
        // oneDNN's exact form writes in the layout of its input, whatever that of the output is.
        if (approximate == "none" && y.strides() != x.strides())
            y.copy_(at::gelu(x));
        else
            at::gelu_out(y, x, approximate);
    };
    addFormula(site, Keeps::Input, forward,
               [=](auto& dx, auto& dy, auto& x) { at::gelu_backward_out(dx, dy, x, approximate); });
}

void leakyRelu(StepSite& site) {
    const double slope = site.setting("negative_slope").number();
    addFormula(
        site, Keeps::Input, [=](auto& y, auto& x) { at::leaky_relu_out(y, x, slope); },
        [=](auto& dx, auto& dy, auto& x) { at::leaky_relu_backward_out(dx, dy, x, slope, false); });
}

void elu(StepSite& site) {
    const double alpha = site.setting("alpha").number();
    addFormula(
        site, Keeps::Input, [=](auto& y, auto& x) { at::elu_out(y, x, alpha); },
        [=](auto& dx, auto& dy, auto& x) { at::elu_backward_out(dx, dy, alpha, 1, 1, false, x); });
}

void silu(StepSite& site) {
    addFormula(
        site, Keeps::Input, [](auto& y, auto& x) { at::silu_out(y, x); },
        [](auto& dx, auto& dy, auto& x) { at::silu_backward_out(dx, dy, x); });
}

void softmax(StepSite& site) {
    const std::int64_t dim = site.setting("dim").integer();
    addFormula(
        site, Keeps::Output, [=](auto& y, auto& x) { at::_softmax_out(y, x, dim, false); },
        [=](auto& dx, auto& dy, auto& y) { at::_softmax_backward_data_out(dx, dy, y, dim, at::kFloat); });
}

void logSoftmax(StepSite& site) {
    const std::int64_t dim = site.setting("dim").integer();
    addFormula(
        site, Keeps::Output, [=](auto& y, auto& x) { at::_log_softmax_out(y, x, dim, false); },
        [=](auto& dx, auto& dy, auto& y) { at::_log_softmax_backward_data_out(dx, dy, y, dim, at::kFloat); });
}

void prelu(StepSite& site) {
    Shape perChannel(site.inputType().shape.size(), 1);
    perChannel.at(1) = site.inputType(1).shape[0];
    const Signal in = site.input(0);
    const Signal slopes = site.input(1);
    const Signal out = site.assignedOutput();
    site.keep(in.value);
    site.keep(slopes.value);
    site.addForward([=] { *out.value = at::_prelu_kernel(*in.value, slopes.value->view(perChannel)); });
    site.addBackward([=] {
        const auto [forInput, forSlopes] =
            at::_prelu_kernel_backward(*out.gradient, *in.value, slopes.value->view(perChannel));
        if (in.gradient)
            *in.gradient = forInput;
        if (slopes.gradient)
            *slopes.gradient = forSlopes.sum_to_size(perChannel).flatten();
    });
}

} // namespace

std::vector<OwnSteps> activationSteps() {
    return {{"relu", relu},
            {"tanh", hyperbolicTangent},
            {"sigmoid", sigmoid},
            {"gelu", gelu},
            {"leaky_relu", leakyRelu},
            {"elu", elu},
            {"silu", silu},
            {"prelu", prelu},
            {"softmax.int", softmax, isOnFlatRows},
            {"log_softmax.int", logSoftmax, isOnFlatRows}};
}

} // namespace cairn
