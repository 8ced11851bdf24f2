#include "core/train/update_rules.h"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_sgd.h>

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
    const double dampening = given.number("dampening", 0, 1);
    const bool nesterov = given.flag("nesterov");
    if (nesterov && (momentum == 0 || dampening != 0))
        given.fail("nesterov=True needs a momentum above 0, and no dampening.");
    UpdateRule rule{.countsSteps = false};
    if (momentum != 0)
        rule.stateNames = {"momentum_buffer"};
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
    const auto* betas = given.value("betas").getIf<Sequence>();
    const auto isBeta = [](const Value& beta) { return beta.isNumber() && beta.number() >= 0 && beta.number() < 1; };
    if (!betas || betas->items.size() != 2 || !isBeta(betas->items[0]) || !isBeta(betas->items[1]))
        given.fail("betas must be two numbers from 0 up to 1, such as (0.9, 0.999).");
    const double first = betas->items[0].number();
    const double second = betas->items[1].number();
    const double epsilon = epsilonOf(given);
    const bool amsgrad = given.flag("amsgrad");
    const bool decoupled = given.flag("decoupled_weight_decay");
    UpdateRule rule{.stateNames = {"exp_avg", "exp_avg_sq"}};
    if (amsgrad)
        rule.stateNames.emplace_back("max_exp_avg_sq");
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
    const double alpha = given.number("alpha", 0, 1);
    const double epsilon = epsilonOf(given);
    const double momentum = given.number("momentum");
    const bool centered = given.flag("centered");
    UpdateRule rule{.stateNames = {"square_avg"}};
    if (momentum > 0)
        rule.stateNames.emplace_back("momentum_buffer");
    if (centered)
        rule.stateNames.emplace_back("grad_avg");
    rule.apply = [=](const Update& u) {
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
    return rule;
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
    return {{"sum"}, apply, given.number("initial_accumulator_value")};
}

UpdateRule adadelta(const Arguments& given) {
    const GradientPrelude prelude(given);
    const double rho = given.number("rho", 0, 1);
    const double epsilon = epsilonOf(given);
    const auto apply = [=](const Update& u) {
        const Tensor& gradients = prelude(u);
        const Tensor scale = u.state[0].mul_(rho).addcmul_(gradients, gradients, 1 - rho).add(epsilon).sqrt_();
        const Tensor change = u.state[1].add(epsilon).sqrt_().div_(scale).mul_(gradients);
        u.state[1].mul_(rho).addcmul_(change, change, 1 - rho);
        u.parameters.add_(change, -u.learningRate);
    };
    return {{"square_avg", "acc_delta"}, apply};
}

} // namespace

const std::vector<OptimizerKind>& optimizerCatalog() {
    // The switches that only choose among PyTorch's own kernels are listed because its state dicts hold them.
    static const std::vector<OptimizerKind> catalog{
        {"SGD",
         "lr=0.001, momentum=0, dampening=0, weight_decay=0, nesterov=False, maximize=False, foreach=None, "
         "differentiable=False, fused=None",
         sgd},
        {"Adam",
         "lr=0.001, betas=(0.9, 0.999), eps=1e-08, weight_decay=0, amsgrad=False, maximize=False, foreach=None, "
         "capturable=False, differentiable=False, fused=None, decoupled_weight_decay=False",
         adam},
        {"AdamW",
         "lr=0.001, betas=(0.9, 0.999), eps=1e-08, weight_decay=0.01, amsgrad=False, maximize=False, foreach=None, "
         "capturable=False, differentiable=False, fused=None, decoupled_weight_decay=True",
         adam},
        {"RMSprop",
         "lr=0.01, alpha=0.99, eps=1e-08, weight_decay=0, momentum=0, centered=False, capturable=False, foreach=None, "
         "maximize=False, differentiable=False",
         rmsProp},
        {"Adagrad",
         "lr=0.01, lr_decay=0, weight_decay=0, initial_accumulator_value=0, eps=1e-10, foreach=None, maximize=False, "
         "differentiable=False, fused=None",
         adagrad},
        {"Adadelta",
         "lr=1.0, rho=0.9, eps=1e-06, weight_decay=0, foreach=None, capturable=False, maximize=False, "
         "differentiable=False",
         adadelta},
    };
    return catalog;
}

} // namespace cairn
