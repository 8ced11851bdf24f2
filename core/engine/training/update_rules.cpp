#include "core/engine/training/update_rules.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_sgd.h>

#include <map>

namespace cairn {
namespace {

using at::Tensor;

float narrow(double value) {
    return static_cast<float>(value);
}

/// With an eps of 0, the zeros between the tensors of the flat block would become 0/0.
double epsilonOf(const Arguments& given) {
    return std::max<double>(given.number("eps"), std::numeric_limits<float>::min());
}

/// The start of a step that the unfused rules share.
struct GradientPrelude {
    explicit GradientPrelude(const Arguments& given)
        : decay(given.number("weight_decay")), maximize(given.flag("maximize")) {}

    const Tensor& operator()(const Update& update) const {
        if (maximize)
            update.gradients.neg_();
        if (decay != 0)
            update.gradients.add_(update.parameters, decay);
        return update.gradients;
    }

    double decay;
    bool maximize;
};

UpdateRule sgd(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double momentum = given.number("momentum");
    const double dampening = given.number("dampening");
    const bool nesterov = given.flag("nesterov");
    UpdateRule rule;
    rule.apply = [=](const Update& u) {
        at::_fused_sgd_(u.parameters, u.gradients, u.state, prelude.decay, momentum, u.learningRate, dampening,
                        nesterov, prelude.maximize, u.step == 1);
    };
    if (!prelude.maximize)
        rule.fused = [=](std::int64_t step, double rate) {
            return UpdateStep{.rate = narrow(rate),
                              .decay = narrow(prelude.decay),
                              .keepFirst = narrow(momentum),
                              .takeFirst = narrow(step == 1 ? 1 : 1 - dampening),
                              .lookAhead = narrow(nesterov ? momentum : 0)};
        };
    return rule;
}

UpdateRule adam(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double first = given.value("betas").items()[0].number();
    const double second = given.value("betas").items()[1].number();
    const double epsilon = epsilonOf(given);
    const bool amsgrad = given.flag("amsgrad");
    const bool decoupled = given.flag("decoupled_weight_decay");
    UpdateRule rule;
    rule.apply = [=](const Update& u) {
        if (decoupled && prelude.decay != 0)
            u.parameters.mul_(1 - u.learningRate * prelude.decay);
        at::_fused_adam_(u.parameters, u.gradients, u.state[0], u.state[1], at::TensorList(u.state).slice(2),
                         u.stepTensor, u.learningRate, first, second, decoupled ? 0 : prelude.decay, epsilon, amsgrad,
                         prelude.maximize);
    };
    if (!prelude.maximize && !amsgrad)
        rule.fused = [=](std::int64_t step, double rate) {
            const auto steps = static_cast<double>(step);
            return UpdateStep{.isAdam = true,
                              .rate = narrow(rate / (1 - std::pow(first, steps))),
                              .decay = narrow(decoupled ? 0 : prelude.decay),
                              .shrink = narrow(decoupled ? 1 - rate * prelude.decay : 1),
                              .keepFirst = narrow(first),
                              .takeFirst = narrow(1 - first),
                              .keepSecond = narrow(second),
                              .takeSecond = narrow(1 - second),
                              .secondCorrection = narrow(1 / std::sqrt(1 - std::pow(second, steps))),
                              .epsilon = narrow(epsilon)};
        };
    return rule;
}

UpdateRule rmsProp(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double alpha = given.number("alpha");
    const double epsilon = epsilonOf(given);
    const double momentum = given.number("momentum");
    const bool centered = given.flag("centered");
    const auto apply = [=](const Update& u) {
        const Tensor& gradients = prelude(u);
        Tensor spread = u.state[0].mul_(alpha).addcmul_(gradients, gradients, 1 - alpha);
        if (centered) {
            const Tensor& mean = u.state.back().lerp_(gradients, 1 - alpha);
            spread = spread.addcmul(mean, mean, -1);
        }
        const Tensor scale = spread.sqrt().add_(epsilon);
        if (momentum > 0)
            u.parameters.add_(u.state[1].mul_(momentum).addcdiv_(gradients, scale), -u.learningRate);
        else
            u.parameters.addcdiv_(gradients, scale, -u.learningRate);
    };
    return {apply};
}

UpdateRule adagrad(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double rateDecay = given.number("lr_decay");
    const double epsilon = epsilonOf(given);
    const auto apply = [=](const Update& u) {
        const Tensor& gradients = prelude(u);
        const double rate = u.learningRate / (1 + static_cast<double>(u.step - 1) * rateDecay);
        u.parameters.addcdiv_(gradients, u.state[0].addcmul_(gradients, gradients).sqrt().add_(epsilon), -rate);
    };
    return {apply, given.number("initial_accumulator_value")};
}

UpdateRule adadelta(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double rho = given.number("rho");
    const double epsilon = epsilonOf(given);
    const auto apply = [=](const Update& u) {
        const Tensor& gradients = prelude(u);
        const Tensor scale = u.state[0].mul_(rho).addcmul_(gradients, gradients, 1 - rho).add(epsilon).sqrt_();
        const Tensor change = u.state[1].add(epsilon).sqrt_().div_(scale).mul_(gradients);
        u.state[1].mul_(rho).addcmul_(change, change, 1 - rho);
        u.parameters.add_(change, -u.learningRate);
    };
    return {apply};
}

} // namespace

UpdateRule updateRuleFor(const Arguments& given) {
    static const std::map<std::string, UpdateRule (*)(const Arguments&)> rules{
        {"SGD", sgd},         {"Adam", adam},       {"AdamW", adam},
        {"RMSprop", rmsProp}, {"Adagrad", adagrad}, {"Adadelta", adadelta}};
    return rules.at(given.name())(given);
}

} // namespace cairn
