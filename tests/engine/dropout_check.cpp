#include "core/engine/compute_scope.h"
#include "core/engine/plan.h"
#include "core/engine/training/generator.h"
#include "core/engine/weights.h"
#include "core/network/network.h"
#include "tests/engine/engine.h"

#include <ATen/ops/empty.h>

#include <cmath>
#include <iostream>

namespace cairn::test {
namespace {

struct Case {
    std::string network;
    Shape input;
    /// Given apart from the network, so that nothing expected comes from the engine.
    double chance;
    bool dropsChannels = false;
};

/// Within five standard errors, which is exactly for a chance of 0 or 1.
bool happensWith(double chance, const at::Tensor& events) {
    const auto trials = static_cast<double>(events.numel());
    return std::abs(events.sum().item<double>() / trials - chance) <= 5 * std::sqrt(chance * (1 - chance) / trials);
}

/// Empty if there is none.
std::string faultOf(const Case& checked, const Kernels* kernels) {
    const ComputeScope scope(2);
    const Network network(checked.network, checked.input);
    const Generator generator(3);
    Weights weights(network, {}, kernels);
    // Inputs of 0 and biases of 1 send only ones into the dropout, so the output is its mask.
    weights.learning().fill_(1);
    const auto maskOf = [](Plan& plan) {
        plan.input().zero_();
        plan.forward();
        return plan.output().clone();
    };
    Plan evaluation(network, weights, 2000);
    if (!happensWith(1, maskOf(evaluation).eq(1)))
        return "it acts in evaluation";

    const double p = checked.chance;
    Plan training(network, weights, 2000, &generator.aten());
    const at::Tensor mask = maskOf(training);
    if (!happensWith(1, mask.eq(0).logical_or(mask.mul(1 - p).sub(1).abs().lt(1e-6))))
        return "what it keeps is not scaled by 1 / (1 - p)";
    const auto draws = [&](const at::Tensor& values) {
        return (checked.dropsChannels ? values.narrow(2, 0, 1).narrow(3, 0, 1) : values).eq(0);
    };
    const at::Tensor dropped = draws(mask);
    if (!happensWith(1, mask.eq(0).eq(dropped)))
        return "it drops part of a channel";
    if (!happensWith(p, dropped))
        return "it drops at another rate";
    if (!happensWith(p * p, dropped.logical_and(draws(maskOf(training)))))
        return "one pass depends on the last";
    for (int axis = 0; axis < (checked.dropsChannels ? 2 : dropped.dim()); ++axis)
        if (!happensWith(p * p, dropped.slice(axis, 0, {}, 2).logical_and(dropped.slice(axis, 1, {}, 2))))
            return concat("neighbours in dimension ", axis, " depend on each other");
    return {};
}

} // namespace

int checkDropout(const Kernels* kernels) {
    const std::vector<Case> cases{{"Linear(?, 200), Dropout", {3}, 0.5},
                                  {"Linear(?, 200), Dropout(0)", {3}, 0},
                                  {"Linear(?, 200), Dropout(1)", {3}, 1},
                                  {"Linear(?, 200), Dropout(0.05)", {3}, 0.05},
                                  {"Linear(?, 200), ReLU, Dropout(0.3)", {3}, 0.3},
                                  {"Conv2d(?, 8, 1), ReLU, Dropout(0.8)", {2, 4, 6}, 0.8},
                                  {"Conv2d(?, 64, 1), Dropout2d(0.2)", {2, 2, 3}, 0.2, true}};
    int failures = 0;
    for (const Case& checked : cases) {
        if (const std::string fault = faultOf(checked, kernels); !fault.empty()) {
            ++failures;
            std::cout << "FAIL " << checked.network << ": " << fault << '\n';
        }
    }
    return failures;
}

} // namespace cairn::test
