#include "core/engine/layers/containers.h"

#include "core/engine/fusion/fusion.h"

#include <ATen/ops/add.h>

namespace cairn {
namespace {

Signal planChain(std::span<const std::unique_ptr<Layer>> layers, Plan& plan, Signal signal) {
    while (!layers.empty()) {
        const std::size_t fused = planFused(layers, plan, signal);
        if (fused == 0)
            signal = layers[0]->plan(plan, signal);
        layers = layers.subspan(std::max<std::size_t>(1, fused));
    }
    return signal;
}

class Sequential : public Layer {
public:
    Sequential(LayerSite site, std::vector<std::unique_ptr<Layer>> layers) : Layer(std::move(site)) {
        setOutput(layers.back()->output());
        for (auto& layer : layers)
            addChild(std::move(layer));
    }

    Signal plan(Plan& plan, Signal input) const override { return planChain(children(), plan, input); }
};

class Residual : public Layer {
public:
    Residual(LayerSite site, Branches branches)
        : Layer(std::move(site)),
          m_mainCount(branches.main.size()),
          m_shortcut(branches.shortcut.get()),
          m_after(branches.after.get()),
          m_sum(branches.main.back()->output()) {
        const Shape& bypass = m_shortcut ? m_shortcut->output() : input();
        if (isKnown(m_sum) && isKnown(bypass) && m_sum != bypass)
            given().fail("its layers give ", formatShape(m_sum), " and its shortcut ", formatShape(bypass),
                         ", which cannot be added. Give it a shortcut= that makes the same shape.");
        setOutput(m_after ? m_after->output() : m_sum);
        for (auto& layer : branches.main)
            addChild(std::move(layer));
        for (auto* extra : {&branches.shortcut, &branches.after})
            if (*extra)
                addChild(std::move(*extra));
    }

    Signal plan(Plan& plan, Signal in) const override {
        // Neither branch may overwrite the value that they share.
        const Signal mainIn{in.value, in.gradient};
        const Signal bypassIn{in.value, in.gradient ? plan.buffer(input()) : nullptr};
        if (in.gradient)
            plan.addBackward([=] { in.gradient->add_(*bypassIn.gradient); });
        Signal main = planChain(std::span(children()).first(m_mainCount), plan, mainIn);
        const Signal bypass = planChain(std::span(children()).subspan(m_mainCount, m_shortcut ? 1 : 0), plan, bypassIn);

        const auto after = std::span(children()).last(m_after ? 1 : 0);
        if (const bool rectify = m_after && m_after->type() == "ReLU"; planFusedSum(plan, m_sum, main, bypass, rectify))
            return rectify ? main : planChain(after, plan, main);
        const Signal sum = plan.bufferedSignal(m_sum, main.gradient || bypass.gradient);
        plan.addForward([=] { at::add_out(*sum.value, *main.value, *bypass.value); });
        for (const Signal& branch : {main, bypass})
            if (branch.gradient)
                plan.addBackward([=] { branch.gradient->copy_(*sum.gradient); });
        return planChain(after, plan, sum);
    }

private:
    std::size_t m_mainCount;
    const Layer* m_shortcut;
    const Layer* m_after;
    Shape m_sum;
};

} // namespace

std::unique_ptr<Layer> makeSequential(LayerSite site, std::vector<std::unique_ptr<Layer>> layers) {
    return std::make_unique<Sequential>(std::move(site), std::move(layers));
}

std::unique_ptr<Layer> makeResidual(LayerSite site, Branches branches) {
    return std::make_unique<Residual>(std::move(site), std::move(branches));
}

} // namespace cairn
