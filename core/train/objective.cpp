#include "core/train/objective.h"

#include "core/base/lists.h"
#include "core/base/memory.h"

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

using Kind = Loss::Kind;

struct LossKind {
    std::string_view name;
    std::string_view signature;
    Kind kind;
};

constexpr std::array lossKinds{
    LossKind{"MSELoss", "reduction='mean'", Kind::SquaredError},
    LossKind{"L1Loss", "reduction='mean'", Kind::AbsoluteError},
    LossKind{"HuberLoss", "reduction='mean', delta=1.0", Kind::Huber},
    LossKind{"CrossEntropyLoss", "reduction='mean', label_smoothing=0.0", Kind::CrossEntropy},
    LossKind{"NLLLoss", "reduction='mean'", Kind::NegativeLogLikelihood},
    LossKind{"BCELoss", "reduction='mean'", Kind::BinaryCrossEntropy},
    LossKind{"BCEWithLogitsLoss", "reduction='mean'", Kind::BinaryCrossEntropyWithLogits},
};

bool isBinary(Kind kind) {
    return kind == Kind::BinaryCrossEntropy || kind == Kind::BinaryCrossEntropyWithLogits;
}

std::string_view fittingLoss(const Network& network, std::int64_t classes) {
    const std::string& last = network.lastLayer().type();
    if (classes == 0)
        return "MSELoss";
    if (classes == 2 && network.output() == Shape{1})
        return last == "Sigmoid" ? "BCELoss" : "BCEWithLogitsLoss";
    return last == "Softmax" || last == "LogSoftmax" ? "NLLLoss" : "CrossEntropyLoss";
}

Loss parseLoss(std::string_view text, std::int64_t classes) {
    const Call call = parseCall(text, "loss");
    const LossKind& kind = kindCalled(lossKinds, call, "loss");
    const Arguments arguments(call, kind.signature, "train.loss");
    arguments.requireDefault("reduction");
    Loss loss{.kind = kind.kind, .text = formatCall(arguments.canonical()), .classes = classes};
    if (arguments.has("delta"))
        loss.delta = arguments.number("delta", 1e-30);
    if (arguments.has("label_smoothing"))
        loss.smoothing = arguments.number("label_smoothing", 0, 1);

    const bool forNumbers = loss.kind <= Kind::Huber;
    if (forNumbers != (classes == 0))
        arguments.fail("this loss is for ", forNumbers ? "numbers" : "classes", ", but the task is ",
                       classes == 0 ? "regression" : "classification", ". Change the loss or data.task.");
    if (isBinary(loss.kind) && classes != 2)
        arguments.fail("this loss is for two classes, but the data has ", classes, ". Use CrossEntropyLoss.");
    return loss;
}

std::int64_t outputsFor(const Loss& loss) {
    return loss.classes == 0 || isBinary(loss.kind) ? 1 : loss.classes;
}

void checkEnding(const Network& network, const Loss& loss) {
    const std::string& last = network.lastLayer().type();
    if (network.output() != Shape{outputsFor(loss)})
        throw Error("The network puts out the shape ", formatOpenShape(network.output()), " for each row, but ",
                    loss.classes == 0 ? "one number to predict" : concat(loss.text, " with ", loss.classes, " classes"),
                    " needs [", outputsFor(loss), "]. End it with ", network.output().size() > 1 ? "Flatten, " : "",
                    "Linear(?, ?).");
    if (loss.kind == Kind::NegativeLogLikelihood && last != "LogSoftmax")
        throw Error("NLLLoss needs a network that ends in LogSoftmax or Softmax. Add one, or use CrossEntropyLoss.");
    if (loss.kind == Kind::BinaryCrossEntropy && last != "Sigmoid")
        throw Error("BCELoss needs a network that ends in Sigmoid. Add one, or use BCEWithLogitsLoss.");
}

} // namespace

std::int64_t Loss::predictedClass(std::span<const float> outputs) const {
    if (isBinary(kind))
        return outputs[0] > (kind == Kind::BinaryCrossEntropy ? 0.5F : 0.0F) ? 1 : 0;
    return std::ranges::max_element(outputs) - outputs.begin();
}

double Loss::probability(std::span<const float> outputs, std::int64_t label) const {
    if (isBinary(kind)) {
        const double second = kind == Kind::BinaryCrossEntropy ? outputs[0] : 1 / (1 + std::exp(-outputs[0]));
        return label == 1 ? second : 1 - second;
    }
    if (kind == Kind::LogOfProbability)
        return outputs[label];
    double total = 0;
    for (const double output : outputs)
        total += std::exp(output - outputs[label]);
    return 1 / total;
}

Objective makeObjective(std::string_view networkText, std::string_view lossText, const Shape& input,
                        std::int64_t classes) {
    const std::int64_t outputs = outputsFor(lossText.empty() ? Loss{.classes = classes} : parseLoss(lossText, classes));
    Network network(networkText, input, outputs);
    Loss loss = parseLoss(lossText.empty() ? fittingLoss(network, classes) : lossText, classes);
    if (loss.kind == Kind::NegativeLogLikelihood && network.lastLayer().type() == "Softmax")
        loss.kind = Kind::LogOfProbability;
    checkEnding(network, loss);
    requireMemory(sizeof(float) *
                      (3 * static_cast<double>(network.count(Entry::Role::Parameter)) + network.activationsPerRow()),
                  "This network", "Make its layers narrower.");
    return {std::move(network), std::move(loss)};
}

std::vector<std::string> lossNames() {
    return mapped(lossKinds, [](const LossKind& kind) { return std::string(kind.name); });
}

} // namespace cairn
