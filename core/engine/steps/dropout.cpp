#include "core/engine/steps/steps.h"
#include "core/engine/weights.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/mul.h>

#include <algorithm>

namespace cairn {
namespace {

void dropWith(StepSite& site, const TensorType& maskType) {
    const double chance = site.setting("p").number();
    if (!site.setting("train").flag() || chance == 0)
        return site.passOn();
    // Four 16-bit draws from each random word: several times faster than bernoulli_, with p held to 1/65,536.
    const at::Tensor words =
        at::empty({(elementCount(maskType.shape) + 3) / 4}, site.weights().learning().options().dtype(at::kLong));
    const at::Tensor draws = words.view(at::kShort).as_strided(maskType.shape, maskType.strides());
    const auto least = static_cast<std::int64_t>(std::min(std::round(chance * 65536), 65535.0)) - 32768;
    const double scale = chance < 1 ? 1 / (1 - chance) : 0;

    at::Tensor* const mask = site.keptBuffer(maskType);
    const Signal in = site.input();
    const Signal out = site.overwritingOutput();
    site.addDraw(
        [=, &noise = site.noise()] { words.random_(std::numeric_limits<std::int64_t>::min(), std::nullopt, noise); });
    site.addForward([=] {
        mask->copy_(draws).ge_(least).mul_(scale);
        at::mul_out(*out.value, *in.value, *mask);
    });
    site.addBackward([=] { at::mul_out(*in.gradient, *out.gradient, *mask); });
}

void dropValues(StepSite& site) {
    dropWith(site, site.inputType());
}

void dropChannels(StepSite& site) {
    TensorType mask = site.inputType();
    std::fill(mask.shape.begin() + 2, mask.shape.end(), 1);
    dropWith(site, mask);
}

} // namespace

std::vector<OwnSteps> dropoutSteps() {
    return {{"dropout", dropValues}, {"feature_dropout", dropChannels}};
}

} // namespace cairn
