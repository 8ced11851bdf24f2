#pragma once

#include "core/model/network.h"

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

    /// The class that one row of outputs stands for.
    std::int64_t predictedClass(std::span<const float> outputs) const;
    /// The probability that one row of outputs gives to a class.
    double probability(std::span<const float> outputs, std::int64_t label) const;
};

/// A network fitted to the data's inputs and outputs, and the loss that judges it.
struct Objective {
    Network network;
    Loss loss;
};

/// An empty `loss` picks the one that fits. Throws an Error if network, loss and data do not belong together.
Objective makeObjective(std::string_view network, std::string_view loss, const Shape& input, std::int64_t classes);

std::vector<std::string> lossNames();

} // namespace cairn
