#pragma once

#include "core/base/bounds.h"
#include "core/network/network.h"

namespace cairn {

/// A loss, checked against the network and the task.
struct Loss {
    enum class Kind {
        SquaredError,
        AbsoluteError,
        Huber,
        CrossEntropy,
        NegativeLogLikelihood,
        /// NLLLoss behind Softmax, which takes the logarithm first.
        LogOfProbability,
        BinaryCrossEntropy,
        BinaryCrossEntropyWithLogits,
    };

    Kind kind = Kind::SquaredError;
    /// As it is written in an experiment.
    std::string text;
    /// 0 for regression.
    std::int64_t classes = 0;
    double delta = 1;
    double smoothing = 0;
    /// One for each class, from `weight` or `pos_weight`. Empty where all count alike.
    std::vector<double> weights;

    /// Whether the network has one output for two classes.
    bool isBinary() const { return kind == Kind::BinaryCrossEntropy || kind == Kind::BinaryCrossEntropyWithLogits; }
    /// For each number of the target.
    std::int64_t outputsPerCell() const { return classes == 0 || isBinary() ? 1 : classes; }
    /// The same loss for outputs that are logits.
    Loss onLogits() const;
    /// The class that one row of outputs stands for.
    std::int64_t predictedClass(std::span<const float> outputs) const;
    /// For each row of outputs, the probability of each class.
    std::vector<float> probabilities(std::span<const float> outputs) const;
};

/// A network fitted to the data's inputs and outputs, and the loss that scores it.
struct Objective {
    Network network;
    Loss loss;
};

/// An empty `loss` picks the one that fits. Throws an Error if network, loss and data do not belong together.
Objective makeObjective(std::string_view network, std::string_view loss, const Shape& input, std::int64_t classes);
Objective makeObjective(std::string_view network, std::string_view loss, std::span<const FieldType> inputs,
                        std::int64_t classes);
/// The same for a target that has this shape in each row, and any network with one output.
Objective makeObjective(Network network, std::string_view loss, std::int64_t classes, const Shape& target = {});
/// For a stored run. It may have taken a Softmax or a Sigmoid inside a last Residual for the network's end, and must
/// replay with the loss that it had.
Objective storedObjective(std::string_view network, std::string_view loss, std::span<const FieldType> inputs,
                          std::int64_t classes);

/// What the last operation can put out.
Bounds reachOf(const Network& network);
/// Throws an Error if the last operation does not suit the loss, or keeps the network from ever giving some answers.
void requireLearnable(const Objective& objective);

/// The text of the loss with weights under which each class counts as much as any other.
std::string balancedLoss(const Loss& loss, std::span<const std::int64_t> rowsOfClasses);

std::vector<std::string> lossNames();

} // namespace cairn
