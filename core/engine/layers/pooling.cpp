#include "core/engine/layers/catalog.h"
#include "core/engine/layers/window.h"
#include "core/engine/plan.h"

#include <ATen/ops/_adaptive_avg_pool2d.h>
#include <ATen/ops/_adaptive_avg_pool2d_backward.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool2d_backward.h>
#include <ATen/ops/max_pool2d_with_indices.h>
#include <ATen/ops/max_pool2d_with_indices_backward.h>

namespace cairn {
namespace {

Window poolWindow(Arguments& arguments) {
    Window window{.size = arguments.pair("kernel_size"),
                  .padding = arguments.pair("padding", 0),
                  .roundUp = arguments.flag("ceil_mode")};
    window.stride = arguments.value("stride").isNone() ? window.size : arguments.pair("stride");
    if (window.stride == window.size)
        arguments.set("stride", Value());
    if (arguments.has("dilation"))
        window.dilation = arguments.pair("dilation");
    if (window.padding[0] > window.size[0] / 2 || window.padding[1] > window.size[1] / 2)
        arguments.fail("padding can be at most half of kernel_size.");
    return window;
}

Signal pooledSignal(Plan& plan, Signal in, const Shape& shape) {
    return {plan.slot(), in.gradient ? plan.buffer(shape) : nullptr, true};
}

class MaxPool : public Layer {
public:
    explicit MaxPool(LayerSite site) : Layer(std::move(site)), m_window(poolWindow(given())) {
        given().requireDefault("return_indices");
        setOutput(m_window.slideOver(imageInput(), given()));
    }

    const Window* window() const override { return &m_window; }

    Signal plan(Plan& plan, Signal in) const override {
        const Signal out = pooledSignal(plan, in, output());
        at::Tensor* const winners = plan.slot();
        plan.addForward([=, w = m_window] {
            std::tie(*out.value, *winners) =
                at::max_pool2d_with_indices(*in.value, w.size, w.stride, w.padding, w.dilation, w.roundUp);
        });
        if (in.gradient)
            plan.addBackward([=, w = m_window] {
                *in.gradient = at::max_pool2d_with_indices_backward(*out.gradient, *in.value, w.size, w.stride,
                                                                    w.padding, w.dilation, w.roundUp, *winners);
            });
        return out;
    }

private:
    Window m_window;
};

class AveragePool : public Layer {
public:
    explicit AveragePool(LayerSite site)
        : Layer(std::move(site)), m_window(poolWindow(given())), m_countsPadding(given().flag("count_include_pad")) {
        given().requireDefault("divisor_override");
        setOutput(m_window.slideOver(imageInput(), given()));
    }

    Signal plan(Plan& plan, Signal in) const override {
        const Signal out = pooledSignal(plan, in, output());
        plan.addForward([=, this, w = m_window] {
            *out.value = at::avg_pool2d(*in.value, w.size, w.stride, w.padding, w.roundUp, m_countsPadding);
        });
        if (in.gradient)
            plan.addBackward([=, this, w = m_window] {
                *in.gradient = at::avg_pool2d_backward(*out.gradient, *in.value, w.size, w.stride, w.padding, w.roundUp,
                                                       m_countsPadding, std::nullopt);
            });
        return out;
    }

private:
    Window m_window;
    bool m_countsPadding;
};

class AdaptiveAveragePool : public Layer {
public:
    explicit AdaptiveAveragePool(LayerSite site) : Layer(std::move(site)), m_size(given().pair("output_size")) {
        setOutput({imageInput()[0], m_size[0], m_size[1]});
    }

    Signal plan(Plan& plan, Signal in) const override {
        const Signal out = pooledSignal(plan, in, output());
        plan.addForward([=, this] { *out.value = at::_adaptive_avg_pool2d(*in.value, m_size); });
        if (in.gradient)
            plan.addBackward([=] { *in.gradient = at::_adaptive_avg_pool2d_backward(*out.gradient, *in.value); });
        return out;
    }

private:
    Window::Pair m_size;
};

} // namespace

std::vector<LayerKind> poolingLayers() {
    return {{"MaxPool2d", "kernel_size, stride=None, padding=0, dilation=1, return_indices=False, ceil_mode=False",
             makeLayer<MaxPool>},
            {"AvgPool2d",
             "kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, divisor_override=None",
             makeLayer<AveragePool>},
            {"AdaptiveAvgPool2d", "output_size", makeLayer<AdaptiveAveragePool>}};
}

} // namespace cairn
