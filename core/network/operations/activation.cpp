#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

using enum OperationKind::Gives;

constexpr double largestFactor = 1e6;

void gelu(OperationSite& site) {
    site.set("approximate", site.given().choice("approximate", {"none", "tanh"}));
}

void leakyRelu(OperationSite& site) {
    site.set("negative_slope", site.given().number("negative_slope", -largestFactor, largestFactor));
}

void elu(OperationSite& site) {
    site.set("alpha", site.given().number("alpha", -largestFactor, largestFactor));
}

void prelu(OperationSite& site) {
    const Arguments& given = site.given();
    const bool isShared = !given.isOpen("num_parameters") && given.integer("num_parameters") == 1;
    site.addTensor("weight", {.shape = {isShared ? 1 : site.channels("num_parameters")},
                              .fill = given.number("init", -largestFactor, largestFactor)});
}

void softmax(OperationSite& site) {
    const Value& dim = site.given().value("dim");
    if (site.row().size() > 1 || !(dim.isNone() || dim == Value(1) || dim == Value(-1)))
        site.given().fail("Cairn supports this layer only across flat rows, with dim=1.");
    site.set("dim", 1);
}

} // namespace

std::vector<OperationKind> activationOperations() {
    constexpr Bounds rectified{.least = 0};
    // The commoner come first, which is the order in which they are tried on a stranger's weights.
    return {
        {"ReLU", "inplace=False", "ReLU", Activation, "relu", keepsShape, {}, rectified},
        {"Tanh", "", "Tanh", Activation, "tanh", keepsShape, {}, {-1, 1}},
        {"Sigmoid", "", "Sigmoid", Activation, "sigmoid", keepsShape, {}, {0, 1}, Probability},
        {"GELU", "approximate='none'", "GELU", Activation, "gelu", gelu, {}, rectified},
        {"LeakyReLU",
         "negative_slope=0.01, inplace=False",
         "LeakyReLU",
         Activation,
         "leaky_relu",
         leakyRelu,
         {},
         rectified},
        {"ELU", "alpha=1.0, inplace=False", "ELU", Activation, "elu", elu, {}, rectified},
        {"SiLU", "inplace=False", "SiLU", Activation, "silu", keepsShape, {}, rectified},
        {"PReLU", "num_parameters=1, init=0.25", "PReLU", Activation, "prelu", prelu, {"num_parameters"}, rectified},
        {"Softmax", "dim=None", "Softmax", Softmax, "softmax.int", softmax, {}, {}, Probabilities},
        {"LogSoftmax", "dim=None", "LogSoftmax", Softmax, "log_softmax.int", softmax, {}, {}, LogProbabilities}};
}

} // namespace cairn
