#include "core/engine/layers/backward_outputs.h"
#include "core/engine/layers/catalog.h"
#include "core/engine/layers/window.h"
#include "core/engine/plan.h"
#include "core/engine/weights.h"

#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>

namespace cairn {
namespace {

class Conv2d : public Layer {
public:
    explicit Conv2d(LayerSite site) : Layer(std::move(site)), m_groups(given().integer("groups")) {
        given().requireDefault("padding_mode");
        m_window = {.size = given().pair("kernel_size"),
                    .stride = given().pair("stride"),
                    .dilation = given().pair("dilation")};
        m_window.padding = given().value("padding").getIf<std::string>() ? namedPadding() : given().pair("padding", 0);

        Shape shape = m_window.slideOver(imageInput(), given());
        const std::int64_t inputs = given().chainedSize("in_channels", shape[0]);
        shape[0] = width("out_channels");
        for (const std::int64_t channels : {inputs, shape[0]})
            if (channels != unknownSize && channels % m_groups != 0)
                given().fail("groups must divide both in_channels and out_channels.");
        setOutput(shape);
        addWeightAndBias(
            {shape[0], inputs == unknownSize ? unknownSize : inputs / m_groups, m_window.size[0], m_window.size[1]},
            given().flag("bias"));
    }

    const Window* window() const override { return &m_window; }

    double multiplications() const override {
        return static_cast<double>(elementCount(entries()[0].shape)) * static_cast<double>(output()[1] * output()[2]);
    }

    Signal plan(Plan& plan, Signal in) const override {
        const at::Tensor weight = plan.weights().tensor(key("weight"));
        const at::Tensor bias = plan.weights().tensor(key("bias"));
        const BackwardOutputs gradients{in.gradient, plan.gradientOf(key("weight")), plan.gradientOf(key("bias"))};
        const Signal out{plan.slot(), gradients.any() ? plan.buffer(output()) : nullptr, true};
        at::Tensor* const images = plan.slot();
        plan.addForward([=, this] {
            *images = in.value->contiguous(at::MemoryFormat::ChannelsLast);
            *out.value = at::convolution(*images, weight, bias, m_window.stride, m_window.padding, m_window.dilation,
                                         false, {0, 0}, m_groups);
        });
        if (gradients.any())
            plan.addBackward([=, this] {
                gradients.store(at::convolution_backward(*out.gradient, *images, weight, weight.sizes().slice(0, 1),
                                                         m_window.stride, m_window.padding, m_window.dilation, false,
                                                         {0, 0}, m_groups, gradients.mask()));
            });
        return out;
    }

private:
    Window::Pair namedPadding() const {
        Window::Pair padding{0, 0};
        if (arguments().choice("padding", {"same", "valid"}) == "valid")
            return padding;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const std::int64_t reach = m_window.dilation[axis] * (m_window.size[axis] - 1);
            if (reach % 2 != 0 || m_window.stride[axis] != 1)
                arguments().fail("padding='same' needs an odd kernel_size and a stride of 1.");
            padding[axis] = reach / 2;
        }
        return padding;
    }

    std::int64_t m_groups;
    Window m_window;
};

} // namespace

std::vector<LayerKind> convolutionLayers() {
    return {{"Conv2d",
             "in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True, "
             "padding_mode='zeros'",
             makeLayer<Conv2d>}};
}

} // namespace cairn
