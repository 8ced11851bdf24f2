#pragma once

#include "core/base/bounds.h"

#include <string_view>
#include <vector>

namespace cairn {

class OperationSite;

/// One row of the catalogue: all that Cairn needs to check, compute, offer, propose and repair an operation.
struct OperationKind {
    enum class Family {
        /// It has a width of its own, as Linear and convolutions do.
        Projection,
        Activation,
        /// It turns a row into probabilities, or their logarithms.
        Softmax,
        Norm,
        Dropout,
        Pool,
        /// It passes its values on as they are.
        Reshape,
        /// It picks or rearranges values where they lie.
        View,
        /// It fills a tensor with random draws.
        Random,
        Arithmetic,
    };
    /// What its outputs are, if a network ends in it.
    enum class Gives { Numbers, Probability, Probabilities, LogProbabilities };

    std::string_view name;
    /// Written as in Python.
    std::string_view signature;
    /// As the menu of layers offers it. Empty for a function that is no layer.
    std::string_view example;
    Family family;
    /// The ATen function that computes it. Autograd differentiates it, unless the engine has steps of its own for it.
    std::string_view function;
    /// Checks the arguments, and states the tensors, the function's settings and the outputs.
    void (*describe)(OperationSite&);
    /// The argument that sets each size of its first tensor. The last one sets all that remain.
    std::vector<std::string_view> sizes;
    /// Where its outputs lie. For a rectifier, those that go below 0 only a little or only slowly do not count.
    Bounds reach;
    Gives gives = Gives::Numbers;
    /// Its output has one size, whatever the size of the image.
    bool takesAnySize = false;

    bool isRectifier() const { return reach == Bounds{.least = 0}; }
};

} // namespace cairn
