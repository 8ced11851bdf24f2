#include "core/engine/layers/catalog.h"
#include "core/engine/plan.h"
#include "core/engine/weights.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/sum.h>

namespace cairn {
namespace {

class Linear : public Layer {
public:
    explicit Linear(LayerSite site) : Layer(std::move(site)) {
        if (input().size() > 1)
            given().fail("this layer needs flat rows, but gets the shape ", formatOpenShape(input()),
                         ". Put Flatten before it.");
        const std::int64_t inputs = given().chainedSize("in_features", input().empty() ? unknownSize : input()[0]);
        setOutput({width("out_features")});
        addWeightAndBias({output()[0], inputs}, given().flag("bias"));
    }

    double multiplications() const override {
        return static_cast<double>(entries()[0].shape[0]) * static_cast<double>(entries()[0].shape[1]);
    }

    Signal plan(Plan& plan, Signal in) const override {
        const at::Tensor weight = plan.weights().tensor(key("weight"));
        const at::Tensor bias = plan.weights().tensor(key("bias"));
        at::Tensor* const weightGradient = plan.gradientOf(key("weight"));
        at::Tensor* const biasGradient = plan.gradientOf(key("bias"));
        const Signal out = plan.bufferedSignal(output(), in.gradient || weightGradient || biasGradient);

        if (bias.defined())
            plan.addForward([=, rows = bias.expand_as(*out.value), transposed = weight.t()] {
                at::addmm_out(*out.value, rows, *in.value, transposed);
            });
        else
            plan.addForward([=, transposed = weight.t()] { at::mm_out(*out.value, *in.value, transposed); });
        if (weightGradient)
            plan.addBackward([=] { at::mm_out(*weightGradient, out.gradient->t(), *in.value); });
        if (biasGradient)
            plan.addBackward([=] { at::sum_out(*biasGradient, *out.gradient, 0); });
        if (in.gradient)
            plan.addBackward([=] { at::mm_out(*in.gradient, *out.gradient, weight); });
        return out;
    }
};

class Flatten : public Layer {
public:
    explicit Flatten(LayerSite site) : Layer(std::move(site)) {
        given().requireDefault("start_dim");
        given().requireDefault("end_dim");
        setOutput({isKnown(input()) ? elementCount(input()) : unknownSize});
    }

    Signal plan(Plan& plan, Signal in) const override {
        if (input().size() == 1)
            return in;
        const Signal out{plan.slot(), in.gradient ? plan.buffer(output()) : nullptr};
        plan.addForward([=] { *out.value = in.value->flatten(1); });
        if (in.gradient)
            plan.addBackward([=] { in.gradient->copy_(out.gradient->view(in.value->sizes())); });
        return out;
    }
};

class Identity : public Layer {
public:
    explicit Identity(LayerSite site) : Layer(std::move(site)) {}
    Signal plan(Plan&, Signal in) const override { return in; }
};

} // namespace

std::vector<LayerKind> linearLayers() {
    return {{"Linear", "in_features, out_features, bias=True", makeLayer<Linear>},
            {"Flatten", "start_dim=1, end_dim=-1", makeLayer<Flatten>},
            {"Identity", "", makeLayer<Identity>}};
}

} // namespace cairn
