#include "core/engine/layers/catalog.h"
#include "core/engine/plan.h"
#include "core/engine/weights.h"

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

/// A function without weights, and its derivative.
struct Formula {
    enum class Keeps { Input, OutputInPlace, Output };

    /// What the derivative is computed from. Where that is the output, the input can often be overwritten.
    Keeps keeps;
    std::function<void(Tensor& out, const Tensor& in)> forward;
    std::function<void(Tensor& inGradient, const Tensor& outGradient, const Tensor& kept)> backward;
};

template <Formula (*formulaFor)(const Layer&)>
class Activation : public Layer {
public:
    explicit Activation(LayerSite site) : Layer(std::move(site)), m_formula(formulaFor(*this)) {}

    Signal plan(Plan& plan, Signal in) const override {
        const bool inPlace = in.disposable && m_formula.keeps == Formula::Keeps::OutputInPlace;
        Signal out = inPlace ? in : plan.bufferedSignal(output(), in.gradient != nullptr);
        out.disposable = m_formula.keeps == Formula::Keeps::Input;
        const Tensor* const kept = m_formula.keeps == Formula::Keeps::Input ? in.value : out.value;
        plan.addForward([=, forward = m_formula.forward] { forward(*out.value, *in.value); });
        if (in.gradient)
            plan.addBackward([=, backward = m_formula.backward] { backward(*in.gradient, *out.gradient, *kept); });
        return out;
    }

private:
    Formula m_formula;
};

Formula relu(const Layer&) {
    return {Formula::Keeps::OutputInPlace, [](auto& y, auto& x) { at::clamp_min_out(y, x, 0); },
            [](auto& dx, auto& dy, auto& y) { at::threshold_backward_out(dx, dy, y, 0); }};
}

Formula hyperbolicTangent(const Layer&) {
    return {Formula::Keeps::OutputInPlace, [](auto& y, auto& x) { at::tanh_out(y, x); },
            [](auto& dx, auto& dy, auto& y) { at::tanh_backward_out(dx, dy, y); }};
}

Formula sigmoid(const Layer&) {
    return {Formula::Keeps::OutputInPlace, [](auto& y, auto& x) { at::sigmoid_out(y, x); },
            [](auto& dx, auto& dy, auto& y) { at::sigmoid_backward_out(dx, dy, y); }};
}

Formula gelu(const Layer& layer) {
    const std::string approximate = layer.arguments().choice("approximate", {"none", "tanh"});
    return {Formula::Keeps::Input, [=](auto& y, auto& x) { at::gelu_out(y, x, approximate); },
            [=](auto& dx, auto& dy, auto& x) { at::gelu_backward_out(dx, dy, x, approximate); }};
}

Formula leakyRelu(const Layer& layer) {
    const double slope = layer.arguments().number("negative_slope", -1e6, 1e6);
    return {Formula::Keeps::Input, [=](auto& y, auto& x) { at::leaky_relu_out(y, x, slope); },
            [=](auto& dx, auto& dy, auto& x) { at::leaky_relu_backward_out(dx, dy, x, slope, false); }};
}

Formula elu(const Layer& layer) {
    const double alpha = layer.arguments().number("alpha", -1e6, 1e6);
    return {Formula::Keeps::Input, [=](auto& y, auto& x) { at::elu_out(y, x, alpha); },
            [=](auto& dx, auto& dy, auto& x) { at::elu_backward_out(dx, dy, alpha, 1, 1, false, x); }};
}

Formula silu(const Layer&) {
    return {Formula::Keeps::Input, [](auto& y, auto& x) { at::silu_out(y, x); },
            [](auto& dx, auto& dy, auto& x) { at::silu_backward_out(dx, dy, x); }};
}

void requireClassAxis(const Layer& layer) {
    const Value& dim = layer.arguments().value("dim");
    if (layer.input().size() > 1 || !(dim.isNone() || dim == Value(1) || dim == Value(-1)))
        layer.arguments().fail("Cairn supports this layer only across flat rows, with dim=1.");
}

Formula softmax(const Layer& layer) {
    requireClassAxis(layer);
    return {Formula::Keeps::Output, [](auto& y, auto& x) { at::_softmax_out(y, x, 1, false); },
            [](auto& dx, auto& dy, auto& y) { at::_softmax_backward_data_out(dx, dy, y, 1, at::kFloat); }};
}

Formula logSoftmax(const Layer& layer) {
    requireClassAxis(layer);
    return {Formula::Keeps::Output, [](auto& y, auto& x) { at::_log_softmax_out(y, x, 1, false); },
            [](auto& dx, auto& dy, auto& y) { at::_log_softmax_backward_data_out(dx, dy, y, 1, at::kFloat); }};
}

class PRelu : public Layer {
public:
    explicit PRelu(LayerSite site) : Layer(std::move(site)) {
        const bool shared = !given().isOpen("num_parameters") && given().integer("num_parameters") == 1;
        const std::int64_t slopes =
            shared ? 1 : given().chainedSize("num_parameters", input().empty() ? unknownSize : input()[0]);
        addEntry("weight", {.shape = {slopes}, .fill = given().number("init", -1e6, 1e6)});
    }

    Signal plan(Plan& plan, Signal in) const override {
        Shape perChannel(input().size() + 1, 1);
        perChannel[1] = entries()[0].shape[0];
        const Tensor slopes = plan.weights().tensor(key("weight")).view(perChannel);
        Tensor* const slopeGradient = plan.gradientOf(key("weight"));
        const Signal out{plan.slot(), in.gradient || slopeGradient ? plan.buffer(output()) : nullptr, true};
        plan.addForward([=] { *out.value = at::_prelu_kernel(*in.value, slopes); });
        if (out.gradient)
            plan.addBackward([=] {
                const auto [forInput, forSlopes] = at::_prelu_kernel_backward(*out.gradient, *in.value, slopes);
                if (in.gradient)
                    *in.gradient = forInput;
                if (slopeGradient)
                    slopeGradient->copy_(forSlopes.sum_to_size(perChannel).flatten());
            });
        return out;
    }
};

} // namespace

std::vector<LayerKind> activationLayers() {
    return {{"ReLU", "inplace=False", makeLayer<Activation<relu>>},
            {"Tanh", "", makeLayer<Activation<hyperbolicTangent>>},
            {"Sigmoid", "", makeLayer<Activation<sigmoid>>},
            {"GELU", "approximate='none'", makeLayer<Activation<gelu>>},
            {"LeakyReLU", "negative_slope=0.01, inplace=False", makeLayer<Activation<leakyRelu>>},
            {"ELU", "alpha=1.0, inplace=False", makeLayer<Activation<elu>>},
            {"SiLU", "inplace=False", makeLayer<Activation<silu>>},
            {"PReLU", "num_parameters=1, init=0.25", makeLayer<PRelu>},
            {"Softmax", "dim=None", makeLayer<Activation<softmax>>},
            {"LogSoftmax", "dim=None", makeLayer<Activation<logSoftmax>>}};
}

} // namespace cairn
