#include "core/train/optimizer_settings.h"

#include <algorithm>

namespace cairn {
namespace {

void sgd(OptimizerSettings& settings) {
    const Arguments& given = settings.arguments;
    const double momentum = given.number("momentum");
    const double dampening = given.number("dampening", 0, 1);
    if (given.flag("nesterov") && (momentum == 0 || dampening != 0))
        given.fail("nesterov=True needs a momentum above 0, and no dampening.");
    settings.countsSteps = false;
    if (momentum != 0)
        settings.stateNames = {"momentum_buffer"};
}

void adam(OptimizerSettings& settings) {
    const Arguments& given = settings.arguments;
    const auto* betas = given.value("betas").getIf<Sequence>();
    const auto isBeta = [](const Value& beta) { return beta.isNumber() && beta.number() >= 0 && beta.number() < 1; };
    if (!betas || betas->items.size() != 2 || !std::ranges::all_of(betas->items, isBeta))
        given.fail("betas must be two numbers from 0 up to 1, such as (0.9, 0.999).");
    given.flag("decoupled_weight_decay");
    settings.stateNames = {"exp_avg", "exp_avg_sq"};
    if (given.flag("amsgrad"))
        settings.stateNames.emplace_back("max_exp_avg_sq");
}

void rmsProp(OptimizerSettings& settings) {
    const Arguments& given = settings.arguments;
    given.number("alpha", 0, 1);
    settings.stateNames = {"square_avg"};
    if (given.number("momentum") > 0)
        settings.stateNames.emplace_back("momentum_buffer");
    if (given.flag("centered"))
        settings.stateNames.emplace_back("grad_avg");
}

void adagrad(OptimizerSettings& settings) {
    settings.arguments.number("lr_decay");
    settings.arguments.number("initial_accumulator_value");
    settings.stateNames = {"sum"};
}

void adadelta(OptimizerSettings& settings) {
    settings.arguments.number("rho", 0, 1);
    settings.stateNames = {"square_avg", "acc_delta"};
}

const OptimizerKind& kindOf(const Call& call) {
    return kindCalled(optimizerCatalog(), call, "optimizer");
}

Arguments bindArguments(const Call& call) {
    return {call, kindOf(call).signature, "train.optimizer"};
}

} // namespace

OptimizerSettings::OptimizerSettings(std::string_view text) : arguments(bindArguments(parseCall(text, "optimizer"))) {
    arguments.number("lr", 0, 1e30);
    arguments.number("weight_decay");
    arguments.flag("maximize");
    if (arguments.has("eps"))
        arguments.number("eps");
    kindOf({.name = arguments.name()}).complete(*this);
    for (const std::string_view kernelSwitch : {"foreach", "capturable", "differentiable", "fused"})
        if (arguments.has(kernelSwitch))
            arguments.reset(kernelSwitch);
}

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
