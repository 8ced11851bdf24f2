#include "core/engine/layers/catalog.h"
#include "core/engine/plan.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/mul.h>

#include <algorithm>

namespace cairn {
namespace {

class Dropout : public Layer {
public:
    explicit Dropout(LayerSite site) : Layer(std::move(site)), m_chance(given().number("p", 0, 1)), m_mask(input()) {
        if (type() == "Dropout2d")
            m_mask = {imageInput()[0], 1, 1};
    }

    Signal plan(Plan& plan, Signal in) const override {
        if (!plan.training() || m_chance == 0)
            return in;
        // Four 16-bit draws from each random word: several times faster than bernoulli_, with p held to 1/65,536.
        at::Tensor* const mask = plan.buffer(m_mask);
        const at::Tensor words = at::empty({(mask->numel() + 3) / 4}, mask->options().dtype(at::kLong));
        const at::Tensor draws = words.view(at::kShort).as_strided(mask->sizes(), mask->strides());
        const auto least = static_cast<std::int64_t>(std::min(std::round(m_chance * 65536), 65535.0)) - 32768;
        const double scale = m_chance < 1 ? 1 / (1 - m_chance) : 0;

        const Signal out = in.disposable ? in : plan.bufferedSignal(output(), in.gradient != nullptr);
        plan.addDraw([=, &noise = plan.noise()] {
            words.random_(std::numeric_limits<std::int64_t>::min(), std::nullopt, noise);
        });
        plan.addForward([=] {
            mask->copy_(draws).ge_(least).mul_(scale);
            at::mul_out(*out.value, *in.value, *mask);
        });
        if (in.gradient)
            plan.addBackward([=] { at::mul_out(*in.gradient, *out.gradient, *mask); });
        return out;
    }

private:
    double m_chance;
    Shape m_mask;
};

} // namespace

std::vector<LayerKind> dropoutLayers() {
    return {{"Dropout", "p=0.5, inplace=False", makeLayer<Dropout>},
            {"Dropout2d", "p=0.5, inplace=False", makeLayer<Dropout>}};
}

} // namespace cairn
