#include "core/engine/fusion/kernels.h"
#include "core/network/notation/chain.h"
#include "core/network/operations/catalog.h"
#include "tests/engine/comparison.h"
#include "tests/engine/engine.h"

#include <ATen/core/Tensor.h>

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
                              "GroupNorm(4, ?)",
                              "ReLU, Identity",
                              "ReLU, Tanh",
                              "ReLU, Residual(Linear(?, 20), ReLU)",
                              "Residual(Linear(?, 9), shortcut=shortcut: Linear(?, 9), after=after: ReLU)"})
        cases.push_back({concat("Linear(?, 20), ", layer, ", Linear(?, 3)"), {7}, 9});
    for (const char* layer : {"ReLU",
                              "MaxPool2d(2)",
                              "MaxPool2d(3, 2), ReLU",
                              "MaxPool2d(3, 2, 1, ceil_mode=True)",
                              "MaxPool2d(2, 1, dilation=2)",
                              "AvgPool2d(2, padding=1)",
                              "AvgPool2d(3, 2)",
                              "AvgPool2d(2, ceil_mode=True)",
                              "AvgPool2d((3, 2), (2, 3), 1, ceil_mode=True, count_include_pad=False)",
                              "AdaptiveAvgPool2d(3)",
                              "BatchNorm2d(?), ReLU, MaxPool2d(2)",
                              "BatchNorm2d(?, affine=False)",
                              "PReLU(?)",
                              "LayerNorm(?)",
                              "GroupNorm(4, ?), ReLU",
                              "GroupNorm(2, ?, affine=False)",
                              "Conv2d(?, 8, 3, groups=2)",
                              "Conv2d(?, 8, 3, dilation=2)",
                              "Residual(Conv2d(?, 8, 3, 2, 1), shortcut=shortcut: Conv2d(?, 8, 1, 2))",
                              "Residual(BatchNorm2d(?), after=after: ReLU)",
                              "ReLU, Residual(Conv2d(?, 16, 3, padding=1), ReLU)"})
        cases.push_back({concat("Conv2d(?, 16, 3, padding=1), ", layer, ", Conv2d(?, 5, 2), Flatten, Linear(?, 3)"),
                         {3, 9, 11},
                         5});
    // The input, and what LayerNorm makes, are row-major, and all other images are channels-last.
    for (const OperationKind* kind : layerKinds()) {
        using enum OperationKind::Family;
        if (kind->family == Activation || kind->family == Pool || kind->name == "BatchNorm2d")
            for (const char* before : {"", "Conv2d(?, 4, 1), LayerNorm(?), "})
                cases.push_back({concat(before, kind->example, ", Conv2d(?, 2, 1), Flatten"), {3, 6, 8}, 5});
    }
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

double errorOf(const Network& network, const Case& checked, const Kernels* kernels, int threads) {
    const auto oracle = [&](const Tensors& tensors, const std::vector<at::Tensor>& inputs, const Plan& plan) {
        at::Tensor expected = forwardWithAutograd(network.root(), tensors, inputs[0]);
        // This shows that both passes use one mask. Whether the mask is a fair draw is for checkDropout().
        for (const Module* layer : network.modules())
            if (layer->arguments.name().starts_with("Dropout"))
                expected = expected.mul(plan.output().ne(0)).div(1 - layer->arguments.number("p"));
        return std::vector{expected};
    };
    return worstError(network, {checked.rows, checked.frozen, kernels, threads}, oracle);
}

/// The same network, with each row's function called as one is that the engine has no steps for.
Network throughAutograd(const Case& checked) {
    return Network([checked](const TraceMode& mode) {
        TracedNetwork trace = traceChain(parseCalls(checked.network), checked.input, unknownSize, mode);
        // An empty overload names the same function to ATen, and another to the engine. Two kinds need the engine.
        for (Operation& operation : trace.graph.operations)
            if (operation.function != "batch_norm" && !operation.function.ends_with("dropout") &&
                operation.function.find('.') == std::string::npos)
                operation.function += '.';
        return trace;
    });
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
            for (const Operation& operation : network.graph().operations)
                seen.emplace(operation.kind->name);
            for (const int threads : {1, 2}) {
                const double error = std::max(
                    errorOf(network, checked, kernels, threads),
                    !kernels && threads == 1 ? errorOf(throughAutograd(checked), checked, kernels, threads) : 0);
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
    // The functions that only Python source calls are held to PyTorch itself, in tests/cli.
    for (const OperationKind* kind : layerKinds()) {
        if (!seen.contains(std::string(kind->name))) {
            ++failures;
            std::cout << "FAIL no case has " << kind->name << '\n';
        }
    }
    return failures;
}

} // namespace cairn::test
