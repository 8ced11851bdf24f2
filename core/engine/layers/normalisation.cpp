#include "core/engine/layers/backward_outputs.h"
#include "core/engine/layers/batch_norm_settings.h"
#include "core/engine/layers/catalog.h"
#include "core/engine/plan.h"
#include "core/engine/weights.h"

#include <ATen/ops/native_batch_norm.h>
#include <ATen/ops/native_batch_norm_backward.h>
#include <ATen/ops/native_layer_norm.h>
#include <ATen/ops/native_layer_norm_backward.h>

namespace cairn {
namespace {

using at::Tensor;

class BatchNorm : public Layer {
public:
    explicit BatchNorm(LayerSite site) : Layer(std::move(site)) {
        if (type() == "BatchNorm1d" && input().size() > 1)
            given().fail("this layer needs flat rows, but gets images. Use BatchNorm2d, or put Flatten before it.");
        Shape shape = type() == "BatchNorm2d" ? imageInput() : input().empty() ? Shape{unknownSize} : input();
        shape[0] = given().chainedSize("num_features", shape[0]);
        setOutput(shape);
        given().number("eps");
        if (!given().value("momentum").isNone())
            given().number("momentum", 0, 1);
        const Shape features{shape[0]};
        if (given().flag("affine"))
            addEntry("weight", {.shape = features, .fill = 1});
        if (given().flag("affine") && given().flag("bias"))
            addEntry("bias", {.shape = features});
        // Without running statistics, a row's score would depend on the rows evaluated beside it.
        given().requireDefault("track_running_stats");
        addEntry("running_mean", {.shape = features, .role = Entry::Role::Buffer});
        addEntry("running_var", {.shape = features, .role = Entry::Role::Buffer, .fill = 1});
        addEntry("num_batches_tracked", {.role = Entry::Role::Counter});
    }

    bool needsSeveralRows() const override { return elementCount(input()) == input()[0]; }

    Signal plan(Plan& plan, Signal in) const override {
        const Weights& weights = plan.weights();
        const Tensor weight = weights.tensor(key("weight"));
        const Tensor bias = weights.tensor(key("bias"));
        const Tensor mean = weights.tensor(key("running_mean"));
        const Tensor variance = weights.tensor(key("running_var"));
        const Tensor batches = weights.tensor(key("num_batches_tracked"));
        const BatchNormSettings settings(*this, plan);
        const BackwardOutputs gradients{in.gradient, plan.gradientOf(key("weight")), plan.gradientOf(key("bias"))};
        const Signal out{plan.slot(), gradients.any() ? plan.buffer(output()) : nullptr, true};
        Tensor* const batchMean = plan.slot();
        Tensor* const batchScale = plan.slot();
        if (!settings.momentum)
            plan.forbidRecording();
        plan.addForward([=] {
            if (settings.usesBatch)
                batches.add_(1);
            const double momentum = settings.momentumAt(settings.momentum ? 0 : batches.item<std::int64_t>());
            std::tie(*out.value, *batchMean, *batchScale) = at::native_batch_norm(
                *in.value, weight, bias, mean, variance, settings.usesBatch, momentum, settings.epsilon);
        });
        if (gradients.any())
            plan.addBackward([=] {
                gradients.store(at::native_batch_norm_backward(*out.gradient, *in.value, weight, mean, variance,
                                                               *batchMean, *batchScale, settings.usesBatch,
                                                               settings.epsilon, gradients.mask()));
            });
        return out;
    }
};

class LayerNorm : public Layer {
public:
    explicit LayerNorm(LayerSite site) : Layer(std::move(site)), m_epsilon(given().number("eps")) {
        constexpr std::string_view shapeName = "normalized_shape";
        if (given().isOpen(shapeName) || given().integers(shapeName).size() == 1) {
            if (!given().isOpen(shapeName))
                given().set(shapeName, given().integers(shapeName)[0]);
            m_shape = {given().chainedSize(shapeName, input().empty() ? unknownSize : input().back())};
        } else {
            m_shape = given().integers(shapeName);
            const bool endsInput = !m_shape.empty() && m_shape.size() <= input().size() &&
                                   std::equal(m_shape.rbegin(), m_shape.rend(), input().rbegin());
            if (isKnown(input()) && !endsInput)
                given().fail(shapeName, " must be the end of the shape that reaches it, ", formatShape(input()), '.');
        }
        if (given().flag("elementwise_affine"))
            addEntry("weight", {.shape = m_shape, .fill = 1});
        if (given().flag("elementwise_affine") && given().flag("bias"))
            addEntry("bias", {.shape = m_shape});
    }

    Signal plan(Plan& plan, Signal in) const override {
        const Tensor weight = plan.weights().tensor(key("weight"));
        const Tensor bias = plan.weights().tensor(key("bias"));
        const BackwardOutputs gradients{in.gradient, plan.gradientOf(key("weight")), plan.gradientOf(key("bias"))};
        const Signal out{plan.slot(), gradients.any() ? plan.buffer(output()) : nullptr, true};
        Tensor* const mean = plan.slot();
        Tensor* const scale = plan.slot();
        plan.addForward([=, this] {
            std::tie(*out.value, *mean, *scale) = at::native_layer_norm(*in.value, m_shape, weight, bias, m_epsilon);
        });
        if (gradients.any())
            plan.addBackward([=, this] {
                gradients.store(at::native_layer_norm_backward(out.gradient->contiguous(), *in.value, m_shape, *mean,
                                                               *scale, weight, bias, gradients.mask()));
            });
        return out;
    }

private:
    double m_epsilon;
    Shape m_shape;
};

} // namespace

std::vector<LayerKind> normalisationLayers() {
    constexpr std::string_view batchNorm =
        "num_features, eps=1e-05, momentum=0.1, affine=True, track_running_stats=True, bias=True";
    return {{"BatchNorm1d", batchNorm, makeLayer<BatchNorm>},
            {"BatchNorm2d", batchNorm, makeLayer<BatchNorm>},
            {"LayerNorm", "normalized_shape, eps=1e-05, elementwise_affine=True, bias=True", makeLayer<LayerNorm>}};
}

} // namespace cairn
