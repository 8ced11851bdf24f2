#include "tests/engine/comparison.h"

#include "core/engine/compute_scope.h"
#include "core/engine/training/generator.h"
#include "core/engine/weights.h"
#include "core/network/network.h"

#include <ATen/ops/zeros_like.h>
#ifdef CAIRN_FUSION
#include <hwy/targets.h>
#endif

#include <cmath>
#include <iostream>

namespace cairn::test {

double relativeError(const at::Tensor& ours, const at::Tensor& oracle) {
    if (ours.sizes() != oracle.sizes())
        return HUGE_VAL;
    // A bias before BatchNorm has a gradient of 0, less rounding.
    const double error = ours.sub(oracle).abs().max().item<double>() / std::max(1.0, oracle.abs().max().item<double>());
    return std::isnan(error) ? HUGE_VAL : error;
}

double worstError(const Network& network, const Conditions& conditions, const Oracle& oracle) try {
    const Generator generator(3);
    std::optional<ComputeScope> scope(conditions.threads);
    Weights weights(network, conditions.frozen, conditions.kernels);
    weights.initialise(generator.aten());
    // A norm's first weights hide mistakes, and can put a dead unit right on the kink of a ReLU.
    weights.learning().add_(weights.learning().clone().normal_(0, 0.01, generator.aten()));
    Plan plan(network, weights, conditions.rows, &generator.aten());
    Tensors tensors;
    std::vector<at::Tensor> inputs(network.graph().inputs.size());
    std::vector<at::Tensor> seeds(network.graph().outputs.size());
    // Twice, to catch a step that leaves something behind.
    for (int pass = 0; pass < 2; ++pass) {
        for (const Entry& entry : network.entries())
            tensors[entry.key] = weights.tensor(entry.key).to(at::kDouble).contiguous();
        for (std::size_t i = 0; i < inputs.size(); ++i)
            inputs[i] = plan.input(i).is_floating_point()
                            ? plan.input(i).normal_(0, 1, generator.aten()).to(at::kDouble)
                            : plan.input(i).random_(10, generator.aten()).clone();
        plan.forward();
        for (std::size_t i = 0; i < seeds.size(); ++i)
            seeds[i] = plan.outputGradient(i).normal_(0, 1, generator.aten()).to(at::kDouble);
        plan.backward();
    }
    scope.reset();

    for (const Entry& entry : network.entries())
        tensors[entry.key] = tensors[entry.ownerKey()].requires_grad_(weights.gradient(entry.key) != nullptr);
    const std::vector<at::Tensor> expected = oracle(tensors, inputs, plan);
    double worst = 0;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        worst = std::max(worst, relativeError(plan.output(i), expected.at(i)));
        if (expected[i].requires_grad())
            expected[i].backward(seeds[i], true);
    }
    for (const Entry& entry : network.entries()) {
        const at::Tensor* const gradient = weights.gradient(entry.key);
        const at::Tensor& theirs = tensors[entry.key];
        worst = std::max(
            worst, gradient ? relativeError(*gradient, theirs.grad().defined() ? theirs.grad() : at::zeros_like(theirs))
                            : relativeError(weights.tensor(entry.key), theirs));
    }
    return worst;
} catch (const std::exception& error) {
    // Most often a layer has the wrong shape, and autograd cannot follow.
    std::cout << std::string_view(error.what()).substr(0, 400) << '\n';
    return HUGE_VAL;
}

std::set<const Kernels*> backEnds() {
    std::set<const Kernels*> found{nullptr, fastKernels()};
#ifdef CAIRN_FUSION
    hwy::DisableTargets(HWY_AVX3);
    found.insert(fastKernels());
    hwy::DisableTargets(0);
#endif
    return found;
}

} // namespace cairn::test
