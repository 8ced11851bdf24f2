#include "core/train/objective.h"

#include "core/base/lists.h"
#include "core/base/parse_number.h"
#include "core/platform/memory.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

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
    LossKind{"CrossEntropyLoss", "weight=None, reduction='mean', label_smoothing=0.0", Kind::CrossEntropy},
    LossKind{"NLLLoss", "weight=None, reduction='mean'", Kind::NegativeLogLikelihood},
    LossKind{"BCELoss", "reduction='mean'", Kind::BinaryCrossEntropy},
    LossKind{"BCEWithLogitsLoss", "reduction='mean', pos_weight=None", Kind::BinaryCrossEntropyWithLogits},
};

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
    if (!call.children.empty())
        throw Error("train.loss: write the weights as a plain list, such as weight=[1, 20].");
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
    if (loss.isBinary() && classes != 2)
        arguments.fail("this loss is for two classes, but the data has ", classes, ". Use CrossEntropyLoss.");
    if (const std::string_view name = loss.isBinary() ? "pos_weight" : "weight"; arguments.has(name)) {
        loss.weights = arguments.positiveNumbers(name);
        if (loss.isBinary() && !loss.weights.empty())
            loss.weights.insert(loss.weights.begin(), 1);
        if (!loss.weights.empty() && std::ssize(loss.weights) != classes)
            arguments.fail(name, loss.isBinary() ? " needs one number."
                                                 : concat(" needs a number for each of the ", classes, " classes."));
    }
    return loss;
}

std::int64_t outputsFor(const Loss& loss) {
    return loss.classes == 0 || loss.isBinary() ? 1 : loss.classes;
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
    if (isBinary())
        return outputs[0] > (kind == Kind::BinaryCrossEntropy ? 0.5F : 0.0F) ? 1 : 0;
    return std::ranges::max_element(outputs) - outputs.begin();
}

Loss Loss::onLogits() const {
    Loss plain = *this;
    if (classes > 0)
        plain.kind = isBinary() ? Kind::BinaryCrossEntropyWithLogits : Kind::CrossEntropy;
    return plain;
}

std::vector<float> Loss::probabilities(std::span<const float> outputs) const {
    if (kind == Kind::LogOfProbability)
        return {outputs.begin(), outputs.end()};
    std::vector<float> all;
    if (isBinary()) {
        const bool isLogit = kind == Kind::BinaryCrossEntropyWithLogits;
        for (const float output : outputs) {
            all.push_back(isLogit ? 1 / (1 + std::exp(output)) : 1 - output);
            all.push_back(isLogit ? 1 / (1 + std::exp(-output)) : output);
        }
        return all;
    }
    all.assign(outputs.begin(), outputs.end());
    for (auto first = all.begin(); first != all.end(); first += classes) {
        const std::span row(first, classes);
        const float largest = std::ranges::max(row);
        double total = 0;
        for (float& value : row)
            total += value = std::exp(value - largest);
        for (float& value : row)
            value = static_cast<float>(value / total);
    }
    return all;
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

Bounds reachOf(const Network& network) {
    const std::string& last = network.lastLayer().type();
    if (last == "Sigmoid")
        return {0, 1};
    if (last == "Tanh")
        return {-1, 1};
    // All but the first of these go below 0, but only a little or only slowly.
    constexpr std::array rectifiers{"ReLU", "LeakyReLU", "PReLU", "ELU", "GELU", "SiLU"};
    return std::ranges::count(rectifiers, last) > 0 ? Bounds{.least = 0} : Bounds();
}

void requireLearnable(const Objective& objective) {
    const std::string& last = objective.network.lastLayer().type();
    if (objective.network.output() == Shape{1} && last.ends_with("Softmax"))
        throw Error("A last ", last, " over one output gives the same for every row. Remove it.");
    if (objective.loss.kind == Kind::BinaryCrossEntropyWithLogits && (last == "Sigmoid" || last == "ReLU"))
        throw Error("BCEWithLogitsLoss applies a sigmoid of its own, so behind a last ", last,
                    " it could never favour the first class. Remove the ", last,
                    last == "Sigmoid" ? ", or use BCELoss." : ".");
}

std::string balancedLoss(const Loss& loss, std::span<const std::int64_t> rowsOfClasses) {
    if (loss.kind == Kind::BinaryCrossEntropy)
        throw Error("BCELoss has no weights for classes. Remove the network's last Sigmoid.");
    const auto rounded = [](double weight) { return Value(*parseNumber(concat(std::setprecision(3), weight))); };
    const auto rowsOf = [&](std::size_t label) {
        return static_cast<double>(std::max<std::int64_t>(1, rowsOfClasses[label]));
    };
    const double each = static_cast<double>(std::reduce(rowsOfClasses.begin(), rowsOfClasses.end())) /
                        static_cast<double>(loss.classes);
    std::vector<Value> weights;
    for (std::size_t label = loss.isBinary() ? 1 : 0; label < rowsOfClasses.size(); ++label)
        weights.push_back(rounded((loss.isBinary() ? rowsOf(0) : each) / rowsOf(label)));
    const Call call = parseCall(loss.text, "loss");
    Arguments arguments(call, kindCalled(lossKinds, call, "loss").signature);
    arguments.set(loss.isBinary() ? "pos_weight" : "weight", Value::list(weights));
    return formatCall(arguments.canonical());
}

std::vector<std::string> lossNames() {
    return mapped(lossKinds, [](const LossKind& kind) { return std::string(kind.name); });
}

} // namespace cairn
