#include "core/engine/layers/catalog.h"
#include "core/engine/plan.h"
#include "core/engine/weights.h"
#include "core/network/network.h"
#include "core/train/compute.h"
#include "core/train/generator.h"
#include "tests/engine/autograd_oracle.h"
#include "tests/engine/engine.h"

#include <ATen/ops/empty.h>
#ifdef CAIRN_FUSION
#include <hwy/targets.h>
#endif

#include <cmath>
#include <iostream>
#include <random>
#include <set>

namespace cairn::test {
namespace {

struct Case {
    std::string network;
    Shape input;
    std::int64_t rows;
    std::vector<std::string> frozen;
};

std::vector<Case> listCases() {
    std::vector<Case> cases;
    for (const char* layer : {"ReLU",
                              "Tanh",
                              "Sigmoid",
                              "GELU",
                              "GELU('tanh')",
                              "LeakyReLU(0.2)",
                              "ELU(0.7)",
                              "SiLU",
                              "PReLU",
                              "PReLU(?)",
                              "Softmax",
                              "LogSoftmax",
                              "Identity",
                              "BatchNorm1d(?)",
                              "BatchNorm1d(?, affine=False), ReLU",
                              "LayerNorm(?)",
                              "ReLU, Identity",
                              "ReLU, Tanh",
                              "ReLU, Residual(Linear(?, 20), ReLU)",
                              "Residual(Linear(?, 9), shortcut=shortcut: Linear(?, 9), after=after: ReLU)"})
        cases.push_back({concat("Linear(?, 20), ", layer, ", Linear(?, 3)"), {7}, 9});
    for (const char* layer :
         {"ReLU", "MaxPool2d(2)", "MaxPool2d(3, 2), ReLU", "MaxPool2d(3, 2, 1, ceil_mode=True)",
          "MaxPool2d(2, 1, dilation=2)", "AvgPool2d(2, padding=1)", "AvgPool2d(3, 2)", "AvgPool2d(2, ceil_mode=True)",
          "AvgPool2d((3, 2), (2, 3), 1, ceil_mode=True, count_include_pad=False)", "AdaptiveAvgPool2d(3)",
          "BatchNorm2d(?), ReLU, MaxPool2d(2)", "BatchNorm2d(?, affine=False)", "PReLU(?)", "LayerNorm(?)",
          "Conv2d(?, 8, 3, groups=2)", "Conv2d(?, 8, 3, dilation=2)",
          "Residual(Conv2d(?, 8, 3, 2, 1), shortcut=shortcut: Conv2d(?, 8, 1, 2))",
          "Residual(BatchNorm2d(?), after=after: ReLU)", "ReLU, Residual(Conv2d(?, 16, 3, padding=1), ReLU)"})
        cases.push_back({concat("Conv2d(?, 16, 3, padding=1), ", layer, ", Conv2d(?, 5, 2), Flatten, Linear(?, 3)"),
                         {3, 9, 11},
                         5});
    for (const char* layer : {"Linear(?, 40), Dropout(0.3)", "Linear(?, 40), ReLU, Dropout(0.3)"})
        cases.push_back({layer, {7}, 9});
    cases.push_back({"Conv2d(?, 6, 3), Dropout2d, Flatten", {2, 5, 5}, 6});
    cases.push_back({"Linear(?, 20), ReLU, Linear(?, 20), ReLU, Linear(?, 3)", {7}, 9, {"0", "4.weight"}});
    cases.push_back({"Conv2d(?, 16, 3), ReLU, Conv2d(?, 8, 3), MaxPool2d(2), Flatten", {2, 8, 8}, 4, {"2"}});

    for (const char* start :
         {"BatchNorm2d(?)", "Residual(BatchNorm2d(?), after=after: ReLU)", "Residual(Identity)",
          "Conv2d(?, 4, 1), Residual(Identity)", "Conv2d(?, 4, 1), Residual(Residual(BatchNorm2d(?), ReLU), Tanh)",
          "Conv2d(?, 21, 1, bias=False), BatchNorm2d(?, momentum=0.3), MaxPool2d(3, 2), ReLU",
          "Conv2d(?, 21, 1, bias=False), BatchNorm2d(?), MaxPool2d(2)",
          "Conv2d(?, 21, 1), Residual(Conv2d(?, 21, 3, 1, 1, bias=False), BatchNorm2d(?), after=after: Tanh)",
          "Conv2d(?, 21, 1), Residual(Conv2d(?, 21, 3, 1, 1, bias=False), BatchNorm2d(?), ReLU, after=after: ReLU)",
          "Conv2d(?, 21, 1), Residual(Conv2d(?, 21, 3, groups=3, padding=1), after=after: ReLU)"})
        cases.push_back({concat(start, ", Conv2d(?, 2, 3), Flatten"), {3, 25, 24}, 19});
    cases.push_back({"Linear(?, 301), BatchNorm1d(?), Tanh, Linear(?, 2)", {7}, 900});
    cases.push_back({"Conv2d(?, 16, 3), BatchNorm2d(?), ReLU, Flatten, Linear(?, 2)", {2, 8, 8}, 4, {"1"}});

    // Sizes on both sides of every tile, panel and block, and of the ways in which a team divides the work.
    std::mt19937 engine(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    const auto pick = [&](const std::vector<std::int64_t>& sizes) { return sizes[engine() % sizes.size()]; };
    const std::vector<std::int64_t> widths{1, 2, 3, 8, 15, 16, 17, 33, 64, 65, 100, 129, 200, 300};
    for (int i = 0; i < 60; ++i) {
        const std::array sizes{pick(widths), pick(widths), pick(widths), pick({0, 1, 1})};
        cases.push_back({concat("Linear(?, ", sizes[0], "), ReLU, Linear(?, ", sizes[1],
                                sizes[3] ? "), ReLU" : ", bias=False)", ", Linear(?, ", sizes[2], ')'),
                         {pick(widths)},
                         pick({1, 2, 5, 7, 31, 64, 193, 450})});
    }
    for (int i = 0; i < 40; ++i) {
        std::string text;
        for (int layer = 0; layer < 2; ++layer) {
            const std::array sizes{pick({1, 6, 8, 16, 32, 48, 70}), pick({1, 2, 3, 3, 5}), pick({1, 1, 1, 2}),
                                   pick({0, 1, 2})};
            text += concat("Conv2d(?, ", sizes[0], ", ", sizes[1], ", ", layer == 0 ? sizes[2] : 1, ", ",
                           std::max(sizes[3], layer * sizes[1] / 2), "), ",
                           std::array{"", "ReLU, ", "ReLU, MaxPool2d(2), ", "MaxPool2d(2), "}[engine() % 4]);
        }
        cases.push_back({text + "Flatten", {pick({1, 3, 16}), pick({17, 20}), pick({16, 23})}, pick({1, 3, 10})});
    }
    return cases;
}

/// Infinite for a NaN, which any later comparison would drop, and for a wrong shape, which ATen might broadcast.
double relativeError(const at::Tensor& ours, const at::Tensor& oracle) {
    if (ours.sizes() != oracle.sizes())
        return HUGE_VAL;
    // A bias before BatchNorm has a gradient of 0, less rounding.
    const double error = ours.sub(oracle).abs().max().item<double>() / std::max(1.0, oracle.abs().max().item<double>());
    return std::isnan(error) ? HUGE_VAL : error;
}

/// The worst error of the outputs, the gradients and the buffers, beside autograd in double precision.
double worstError(const Case& checked, const Kernels* kernels, int threads) try {
    const Network network(checked.network, checked.input);
    const Generator generator(3);
    std::optional<ComputeScope> scope(threads);
    Weights weights(network, checked.frozen, kernels);
    weights.initialise(generator.aten());
    Plan plan(network, weights, checked.rows, &generator.aten());
    std::map<std::string, at::Tensor> tensors;
    at::Tensor seed;
    // Twice, to catch a step that leaves something behind.
    for (int pass = 0; pass < 2; ++pass) {
        for (const Entry& entry : network.entries())
            tensors[entry.key] = weights.tensor(entry.key).to(at::kDouble).contiguous();
        plan.input().normal_(0, 1, generator.aten());
        plan.forward();
        seed = plan.outputGradient().normal_(0, 1, generator.aten()).clone();
        plan.backward();
    }
    scope.reset();

    for (const Entry& entry : network.entries())
        tensors[entry.key].requires_grad_(weights.gradient(entry.key) != nullptr);
    at::Tensor expected = forwardWithAutograd(network.root(), tensors, plan.input().to(at::kDouble));
    // This shows that both passes use one mask. Whether the mask is a fair draw is for checkDropout().
    for (const Layer* layer : network.layers())
        if (layer->type().starts_with("Dropout"))
            expected = expected.mul(plan.output().ne(0)).div(1 - layer->arguments().number("p"));
    expected.backward(seed.to(at::kDouble));
    double worst = relativeError(plan.output(), expected);
    for (const Entry& entry : network.entries()) {
        const at::Tensor* const gradient = weights.gradient(entry.key);
        worst = std::max(worst, gradient ? relativeError(*gradient, tensors[entry.key].grad())
                                         : relativeError(weights.tensor(entry.key), tensors[entry.key]));
    }
    return worst;
} catch (const c10::Error& error) {
    // Most often a layer has the wrong shape, and autograd cannot follow.
    std::cout << error.what_without_backtrace() << '\n';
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

} // namespace

int checkGradients() {
    int failures = 0;
    std::set<std::string> seen;
    const std::vector<Case> cases = listCases();
    for (const Kernels* kernels : backEnds()) {
        double worst = 0;
        for (const Case& checked : cases) {
            const Network network(checked.network, checked.input);
            for (const Layer* layer : network.layers())
                seen.insert(layer->type());
            for (const int threads : {1, 2}) {
                const double error = worstError(checked, kernels, threads);
                worst = std::max(worst, error);
                if (error < 1e-4)
                    continue;
                ++failures;
                std::cout << "FAIL " << checked.network << " on " << checked.rows << " of "
                          << formatShape(checked.input) << ", " << threads << " threads: " << error << '\n';
            }
        }
        std::cout << (kernels ? kernels->instructions : "ATen") << ": " << cases.size() << " networks, worst error "
                  << worst << '\n';
        failures += checkDropout(kernels);
    }
    for (const LayerKind& kind : layerCatalog()) {
        if (!seen.contains(std::string(kind.name))) {
            ++failures;
            std::cout << "FAIL no case has " << kind.name << '\n';
        }
    }
    return failures;
}

} // namespace cairn::test
