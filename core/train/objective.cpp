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
using Gives = OperationKind::Gives;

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

Gives endingOf(const Network& network) {
    return network.lastOperation().kind->gives;
}

/// The outputs for the classes of each cell come first, as PyTorch's losses take them.
Shape outputShape(std::int64_t perCell, Shape target) {
    target.insert(target.begin(), perCell);
    return target;
}

std::string_view fittingLoss(const Network& network, std::int64_t classes, const Shape& target) {
    const Gives ending = endingOf(network);
    if (classes == 0)
        return "MSELoss";
    if (classes == 2 && network.output() == outputShape(1, target))
        return ending == Gives::Probability ? "BCELoss" : "BCEWithLogitsLoss";
    return ending == Gives::Probabilities || ending == Gives::LogProbabilities ? "NLLLoss" : "CrossEntropyLoss";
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

void checkEnding(Gives ending, const Loss& loss) {
    if ((loss.kind == Kind::NegativeLogLikelihood && ending != Gives::LogProbabilities) ||
        (loss.kind == Kind::LogOfProbability && ending != Gives::Probabilities))
        throw Error("NLLLoss needs a network that ends in LogSoftmax or Softmax. Add one, or use CrossEntropyLoss.");
    if (loss.kind == Kind::BinaryCrossEntropy && ending != Gives::Probability)
        throw Error("BCELoss needs a network that ends in Sigmoid. Add one, or use BCEWithLogitsLoss.");
}

Objective fitted(Network network, Gives ending, std::string_view lossText, std::int64_t classes, const Shape& target) {
    Loss loss = parseLoss(lossText.empty() ? fittingLoss(network, classes, target) : lossText, classes);
    if (loss.kind == Kind::NegativeLogLikelihood && ending == Gives::Probabilities)
        loss.kind = Kind::LogOfProbability;
    if (const std::size_t outputs = network.graph().outputs.size(); outputs != 1)
        throw Error("A loss needs a network with one output, and this has ", outputs, '.');
    const Shape needed = classes == 0 && !target.empty() ? target : outputShape(loss.outputsPerCell(), target);
    if (network.output() != needed)
        throw Error("The network puts out the shape ", formatOpenShape(network.output()), " for each row, but ",
                    classes > 0      ? concat(loss.text, " with ", classes, " classes")
                    : target.empty() ? "one number to predict"
                                     : "the target",
                    " needs ", formatShape(needed), '.',
                    target.empty() && !network.isFromPython()
                        ? concat(" End it with ", network.output().size() > 1 ? "Flatten, " : "", "Linear(?, ?).")
                        : "");
    checkEnding(ending, loss);
    requireMemory(sizeof(float) *
                      (3 * static_cast<double>(network.count(Entry::Role::Parameter)) + network.activationsPerRow()),
                  "This network", "Make its layers narrower.");
    return {std::move(network), std::move(loss)};
}

Network sizedFor(std::string_view text, std::string_view loss, std::span<const FieldType> inputs,
                 std::int64_t classes) {
    return Network(text, inputs, (loss.empty() ? Loss{.classes = classes} : parseLoss(loss, classes)).outputsPerCell());
}

/// Makes shares of them, unless they are.
void makeShares(std::span<float> row) {
    double total = 0;
    for (float& value : row)
        total += value = std::max(value, 0.0F);
    for (std::size_t i = 0; i < row.size() && std::abs(total - 1) > 1e-4; ++i)
        row[i] = static_cast<float>(total > 0 ? row[i] / total : 1 / static_cast<double>(row.size()));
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
    std::vector<float> all;
    if (isBinary()) {
        const bool isLogit = kind == Kind::BinaryCrossEntropyWithLogits;
        for (const float output : outputs) {
            all.push_back(isLogit ? 1 / (1 + std::exp(output)) : 1 - std::clamp(output, 0.0F, 1.0F));
            all.push_back(isLogit ? 1 / (1 + std::exp(-output)) : std::clamp(output, 0.0F, 1.0F));
        }
        return all;
    }
    all.assign(outputs.begin(), outputs.end());
    for (auto first = all.begin(); first != all.end(); first += classes) {
        const std::span row(first, classes);
        // Those of a storedObjective() need not be probabilities.
        if (kind == Kind::LogOfProbability) {
            makeShares(row);
            continue;
        }
        const float largest = std::ranges::max(row);
        double total = 0;
        for (float& value : row)
            total += value = std::exp(value - largest);
        for (float& value : row)
            value = static_cast<float>(value / total);
    }
    return all;
}

Objective makeObjective(Network network, std::string_view loss, std::int64_t classes, const Shape& target) {
    const Gives ending = endingOf(network);
    return fitted(std::move(network), ending, loss, classes, target);
}

Objective makeObjective(std::string_view network, std::string_view loss, const Shape& input, std::int64_t classes) {
    return makeObjective(network, loss, std::array{FieldType{"x", input}}, classes);
}

Objective makeObjective(std::string_view network, std::string_view loss, std::span<const FieldType> inputs,
                        std::int64_t classes) {
    return makeObjective(sizedFor(network, loss, inputs, classes), loss, classes);
}

Objective storedObjective(std::string_view text, std::string_view loss, std::span<const FieldType> inputs,
                          std::int64_t classes) {
    Network network = sizedFor(text, loss, inputs, classes);
    Gives ending = network.isFromPython() ? endingOf(network) : Gives::Numbers;
    for (const Module* module : network.modules())
        if (module->kind && module->kind->family != OperationKind::Family::Reshape)
            ending = module->kind->gives;
    return fitted(std::move(network), ending, loss, classes, {});
}

Bounds reachOf(const Network& network) {
    return network.lastOperation().kind->reach;
}

void requireLearnable(const Objective& objective) {
    const OperationKind& last = *objective.network.lastOperation().kind;
    checkEnding(last.gives, objective.loss);
    if (objective.network.output() == Shape{1} && last.family == OperationKind::Family::Softmax)
        throw Error("A last ", last.name, " over one output gives the same for every row. Remove it.");
    const bool isSigmoid = last.gives == Gives::Probability;
    if (objective.loss.kind == Kind::BinaryCrossEntropyWithLogits && (isSigmoid || last.function == "relu"))
        throw Error("BCEWithLogitsLoss applies a sigmoid of its own, so behind a last ", last.name,
                    " it could never favour the first class. Remove the ", last.name,
                    isSigmoid ? ", or use BCELoss." : ".");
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
